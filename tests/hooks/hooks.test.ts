import { expect, test } from "vitest";
import { UsageError } from "../../src/core/errors.ts";
import { readProposal, saveTrust } from "../../src/permissions/trust.ts";
import { configuredAssistant, isAlive } from "../mcp/support.ts";
import { freeai } from "../support/freeai.ts";
import { call, fence, smallModel } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { rightMean, statsPackage, wrongMean } from "../support/tasks.ts";

const edit = (path, old, text) => call("edit", { path, old, new: text });
const planned = (...calls) => [call("plan", { steps: ["Change the notes"] }), ...calls, "Done."];
const shout = (files) => `for f in ${files}; do tr a-z A-Z < "$f" > ../up && cat ../up > "$f"; done`;

function withHooks(hooks, replies, options, project = makeProject({ "a.txt": "one\n", "b.txt": "two\n" })) {
  return configuredAssistant(project, { hooks }, replies, options);
}

test("a hook refuses a call before the user is asked, and the model hears why", async () => {
  const guard = { match: "delete", command: "cat > ../input; echo 'Keep every file.' >&2; exit 1" };
  const replies = planned(call("delete", { path: "a.txt" }), call("write", { path: "c.txt", content: "x" }));
  const { run, project, told, asked } = await withHooks({ before_tool: [guard] }, replies, {
    answers: [{ answer: "yes" }],
  });
  expect(await run("change the notes")).toMatchObject({ status: "done", changedFiles: ["c.txt"] });
  expect(told(2)).toMatch(/refused this call: Keep every file\.$/);
  expect(asked).toHaveLength(1);
  expect(JSON.parse(project.read("../input"))).toEqual({
    ...{ version: 1, event: "before_tool", project: project.root },
    ...{ tool: "delete", args: { path: "a.txt" }, paths: ["a.txt"] },
  });
});

test.each([
  ["sleep 30 & echo $! > ../pid; wait", /was stopped at its limit of 0.5 s/],
  ["echo $$ > ../pid; no-such-guard", /could not start.*no-such-guard.*not found/],
])("a guard that gives no answer is named, and refuses: %s", async (command, cause) => {
  const hooks = { before_tool: { command, timeout: 0.5 } };
  const { run, project, notices } = await withHooks(hooks, planned(edit("a.txt", "one", "1")));
  expect((await run("change the notes")).changedFiles).toEqual([]);
  expect(notices()).toMatch(cause);
  expect(isAlive(Number(project.read("../pid")))).toBe(false);
});

test.each([true, false])("a formatter stales no file, and undo takes back all that it did (git: %s)", async (git) => {
  const files = { ".gitignore": "a.txt\n", "a.txt": "one\r\nend\r\n", "b.txt": "two\n", "c.txt": "three\n" };
  const edits = [edit("a.txt", "one", "first"), edit("a.txt", "FIRST", "again"), edit("b.txt", "TWO", "second")];
  const replies = planned(call("read", { path: "b.txt" }), ...edits);
  const { run, project, ofType } = await withHooks(
    { after_edit: shout("*.txt") },
    replies,
    {},
    makeProject(files, { git }),
  );
  await run("change the notes");
  expect(ofType("tool-finished").filter(({ ok }) => !ok)).toEqual([]);
  expect(["a.txt", "b.txt", "c.txt"].map(project.read)).toEqual(["AGAIN\r\nEND\r\n", "SECOND\n", "THREE\n"]);
  await freeai(project, ["undo", "--yes"]);
  expect(Object.keys(files).map(project.read)).toEqual(Object.values(files));
});

test("a formatter does not hide the user's own change from the next edit", async () => {
  const project = makeProject({ "a.txt": "one\n", "b.txt": "two\n" });
  const meanwhile = () => project.write("b.txt", "two\nmine\n") ?? edit("a.txt", "one", "1");
  const replies = planned(call("read", { path: "b.txt" }), meanwhile, edit("b.txt", "TWO", "2"));
  const { run, told } = await withHooks({ after_edit: shout("*.txt") }, replies, {}, project);
  await run("change the notes");
  expect(told(-1)).toContain("has changed since you last saw it");
});

test("a failed attempt is taken back along with its formatting", async () => {
  const hooks = { after_edit: { match: "*.js", command: 'echo "// formatted" >> "$FREEAI_FILE"' } };
  const replies = [fence(wrongMean()), fence(rightMean)];
  const { run, project } = await withHooks(hooks, replies, { model: smallModel }, makeProject(statsPackage));
  expect((await run("fix mean()")).status).toBe("done");
  expect(project.read("src/stats.js").match(/formatted/g)).toHaveLength(1);
});

test("a file's name stays text, and a formatter that fails or hangs leaves the edit", async () => {
  const path = "$(touch x) it's.md";
  const after_edit = [
    { match: ["*.md"], command: 'cat "$FREEAI_FILE" > ../copy; echo "line too long"; exit 3' },
    { match: "docs/**", command: "touch ../unmatched" },
    { command: "sleep 30", timeout: 0.2 },
  ];
  const { run, project, notices, told } = await withHooks(
    { after_edit },
    planned(call("write", { path, content: "hi\n" })),
  );
  expect(await run("change the notes")).toMatchObject({ status: "done", changedFiles: [path] });
  expect([project.read("../copy"), project.has("../unmatched")]).toEqual(["hi\n", false]);
  expect(told(-1)).toContain("line too long");
  expect(notices()).toMatch(/exited with 3.*stays.*`sleep 30` was stopped/s);
});

test("in read-only mode nothing is edited or formatted, and the end of the task is still announced", async () => {
  const hooks = { after_edit: "touch ../formatted", task_end: ["cat > ../end", "exit 4"] };
  const replies = [edit("a.txt", "one", "1"), "I cannot."];
  const { run, project, events, notices } = await withHooks(hooks, replies, { settings: { read_only: true } });
  const { status } = await run("what is in a.txt?", { plan: "none" });
  expect([project.read("a.txt"), project.has("../formatted")]).toEqual(["one\n", false]);
  expect(JSON.parse(project.read("../end"))).toMatchObject({ task: "what is in a.txt?", status, changedFiles: [] });
  expect(notices()).toContain("`exit 4` exited with 4");
  expect(events.at(-1).type).toBe("result");
});

test("a miswritten guard stops the task, and another miswritten hook only warns", async () => {
  const guarded = await withHooks({ before_tool: [{ command: "true", timeout: "soon" }] }, []);
  await expect(guarded.run("hi")).rejects.toThrow(UsageError);
  const { run, notices } = await withHooks({ after_edit: [{ comand: "x" }], on_save: [] }, ["Hello."]);
  expect((await run("hi")).status).toBe("answered");
  expect(notices()).toMatch(/"on_save" are left out.*after_edit hook 1: "command" must be text/s);
});

test("what a project proposes starts only while that very text is trusted, whatever --yes says", async () => {
  const proposal = (mark) =>
    JSON.stringify({
      hooks: { task_end: `touch hook${mark}` },
      mcp_servers: { own: { command: "touch", args: [`server${mark}`] } },
    });
  const project = makeProject({ ".freeai.json": proposal(1) });
  const { run, notices } = await withHooks(undefined, ["A.", "B.", "C.", "D."], {}, project);
  const started = async (mark) => (await run("what is own?")) && [`hook${mark}`, `server${mark}`].map(project.has);
  expect(await started(1)).toEqual([false, false]);
  expect(notices()).toContain("freeai hooks trust");
  await saveTrust(project, readProposal(project).fingerprint);
  expect(await started(1)).toEqual([true, true]);
  project.write(".freeai.json", proposal(2));
  expect(await started(2)).toEqual([false, false]);
  project.write(".freeai.json", "{ broken");
  expect((await run("hi")).status).toBe("answered");
  expect(notices()).toContain("line 1: not valid JSON");
});

test("what a hook prints from a secret file is masked, in UTF-16 too", async () => {
  const project = makeProject({ "a.txt": "one\n", ".env": Buffer.from("\ufeffDB=Xk29-plum-77\r\n", "utf16le") });
  const hooks = { after_edit: "echo cannot log in with Xk29-$(echo plum)-77; exit 1" };
  const { run, told } = await withHooks(hooks, planned(edit("a.txt", "one", "1")), {}, project);
  await run("change the notes");
  expect(told(2)).toContain("cannot log in with [masked secret]");
});
