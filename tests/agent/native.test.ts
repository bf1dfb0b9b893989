import { describe, expect, test } from "vitest";
import { call, fail, fence, nativeModel, plan, send } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { assistantFor, editMean, rightMean, statsPackage, wrongMean } from "../support/tasks.ts";

const native = (project, replies, options) => assistantFor(project, replies, { model: nativeModel, ...options });
const open = { plan: "none" };
const write = call("write", { path: "x.txt", content: "x\n" });

test("a long task explores, edits four files, runs the tests and repairs, on one question", async () => {
  const project = makeProject(
    { ...statsPackage, "src/index.js": 'export { sum } from "./stats.js";\n', "README.md": "# Stats\n" },
    { git: true },
  );
  const steps = [
    "Edit mean in src/stats.js: divide by length",
    "Write src/max.js: max",
    "Edit src/index.js: export both",
    "Edit README.md: list them",
  ];
  const { run, asked, ofType, told } = await native(
    project,
    [
      call("read", { path: "." }),
      call("search", { query: "sum" }),
      call("read", { path: "src/index.js" }),
      call("plan", { steps }),
      call("edit", { path: "src/stats.js", symbol: "mean", new: wrongMean() }),
      call("write", { path: "src/max.js", content: "export const max = (xs) => Math.max(...xs);\n" }),
      call("edit", { path: "src/index.js", old: "{ sum }", new: "{ mean, sum }" }),
      call("edit", {
        path: "src/index.js",
        old: '"./stats.js";',
        new: '"./stats.js";\nexport { max } from "./max.js";',
      }),
      "Exported.",
      call("edit", { path: "README.md", old: "# Stats", new: "# Stats\n\nmean, sum, max" }),
      call("shell", { command: "node --test" }),
      "Listed.",
      call("edit", { path: "test/stats.test.js", old: "2);", new: "1.5);" }),
      call("edit", { path: "src/stats.js", old: "/ 4", new: "/ xs.length" }),
      "Fixed.",
    ],
    { answers: [{ answer: "yes" }] },
  );
  const result = await run("fix mean, add max, export and document both", { test: "node --test" });
  expect(result).toMatchObject({ status: "done", verdict: "checked" });
  expect(result.changedFiles.sort()).toEqual(["README.md", "src/index.js", "src/max.js", "src/stats.js"]);
  expect(asked).toHaveLength(1);
  expect(ofType("step-finished").map(({ state }) => state)).toEqual(["done", "done", "done", "done"]);
  expect(told(13)).toContain("existing test");
});

test("a commit at the end of a plan waits for the checks and their repairs", async () => {
  const project = makeProject(statsPackage, { git: true });
  const edit = (code) => call("edit", { path: "src/stats.js", symbol: "mean", new: code });
  const steps = ["Edit mean in src/stats.js: divide by length", "Commit the fix"];
  const commit = call("git", { action: "commit", message: "Fix mean" });
  const { run } = await native(project, [
    call("plan", { steps }),
    edit(wrongMean()),
    edit(rightMean),
    "Fixed.",
    commit,
    "Done.",
  ]);
  expect((await run("fix mean() and commit it")).verdict).toBe("checked");
  expect(project.git("show", "HEAD:src/stats.js")).toContain(rightMean);
});

test("a model that runs ahead of its plan is not failed for it, and the report says which step did nothing", async () => {
  const steps = ["Edit mean in src/stats.js: divide by length", "Write x.txt: note", "Update the docs", "Run npm test"];
  const both = {
    calls: [...write.calls, ...call("edit", { path: "src/stats.js", symbol: "mean", new: rightMean }).calls],
  };
  const { run, ofType } = await native(makeProject(statsPackage), [
    call("plan", { steps }),
    both,
    "Done already.",
    "Done.",
    "Done.",
  ]);
  const result = await run("fix mean() and note it");
  expect(result).toMatchObject({ status: "done", verdict: "checked" });
  expect(result.text).toContain("No change of its own: Step 3: Update the docs");
  expect(ofType("step-finished").map(({ state }) => state)).toEqual(["done", "skipped", "skipped"]);
});

describe("a call written as text", () => {
  const json = '{"name":"read_file","arguments":{"path":"a.txt"}}';
  test.each([
    json,
    `I will read it.\n\`\`\`json\n${json}\n\`\`\``,
    `<tool_call>[${json}]</tool_call>`,
    "<function=read>\n<parameter=path>\na.txt\n</parameter>\n</function>",
    '<tool_call>{"name":"read","arguments":{"path":"a.txt"',
  ])("is run once and kept off the screen: %s", async (text) => {
    const { run, ofType, told } = await native(makeProject({ "a.txt": "hello\n" }), [
      { chunks: text.match(/.{1,3}/gs) },
      "It greets.",
    ]);
    expect((await run("what is written down?")).status).toBe("answered");
    expect(ofType("tool-finished")).toMatchObject([{ ok: true }]);
    expect(told(1)).toContain("hello");
    expect(
      ofType("delta")
        .filter(({ kind }) => kind === "prose")
        .map(({ text }) => text)
        .join(""),
    ).not.toMatch(/[{<`]/);
  });

  test.each(["stop", "length"])("is not written when cut off, ending with %s", async (ending) => {
    const project = makeProject();
    const text = '{"name":"write","arguments":{"path":"x.txt","content":"half';
    const { run, told } = await native(project, [{ text, ending }]);
    await run("create x.txt", open);
    expect(project.has("x.txt")).toBe(false);
    expect(told(1)).toContain("smaller edit");
  });
});

test("an invented tool runs nothing, and the user gets a plain answer", async () => {
  const { run, ofType } = await native(makeProject(), [call("greet", {}), "Hello."]);
  expect(await run("hello")).toMatchObject({ status: "answered", text: "Hello." });
  expect(ofType("plan")).toEqual([]);
});

test("near-miss arguments are accepted, and a missing one is named with an example", async () => {
  const project = makeProject({ "a.txt": "one\ntwo\nthree\n" });
  const replies = [
    call("read", { file_path: "a.txt", start: "2", title: "x" }),
    call("read", {}),
    call("plan", { steps: '["Tidy up"]' }),
  ];
  const { run, told } = await native(project, replies);
  expect((await run("update it", { plan: "only" })).text).toBe("1. Tidy up");
  expect(told(1)).toContain("a.txt:2-3");
  expect(told(2)).toMatch(/`path` is missing.*\{"path":/);
});

test("a malformed edit fails the step after a fixed number of tries", async () => {
  const { run, requests, told } = await native(
    makeProject({ "a.txt": "a\n" }),
    Array(9).fill(call("edit_file", { path: "a.txt" })),
  );
  expect((await run("fix a.txt", open)).status).toBe("failed");
  expect(told(1)).toContain("`new` is missing");
  expect(requests).toHaveLength(4);
});

test("parser errors and a dropped connection are retried without repeating finished work", async () => {
  const project = makeProject();
  const { run, ofType } = await native(project, [
    write,
    (_, response) => void fail(response, 500, "error parsing tool call: raw='{'"),
    (_, response) => {
      send(response, { content: "Do" });
      response.end('{"error":"error parsing tool call"}\n');
    },
    (_, response) => void response.destroy(),
    "Done.",
  ]);
  expect((await run("create x.txt", open)).status).toBe("done");
  expect(ofType("tool-started")).toHaveLength(1);
});

test("repeated reads get a correction, then a stop with a reason", async () => {
  const [a, b] = ["a", "b"].map((path) => call("read", { path }));
  const { run, told } = await native(makeProject({ a: "1\n", b: "2\n" }), [a, a, b, a, b, a, b, a]);
  expect((await run("fix things", open)).text).toContain("kept repeating");
  expect(told(2)).toContain("made this call already");
});

test("rerunning a command after each edit is no loop", async () => {
  const rounds = [1, 2, 3, 4, 5, 6].flatMap((n) => [
    call("write", { path: `${n}.txt`, content: "x" }),
    call("shell", { command: "echo ok" }),
  ]);
  const { run } = await native(makeProject(), [...rounds, "Done."]);
  expect((await run("create six files", open)).status).toBe("done");
});

test("a claim of success with no calls is reported as nothing changed", async () => {
  const replies = [
    call("plan", { steps: ["Write x.txt: greeting"] }),
    ...Array(4).fill("I created x.txt and all tests pass."),
  ];
  const { run, ofType } = await native(makeProject(), replies, { settings: { tool_calling: "native" } });
  const result = await run("create x.txt");
  expect(result.status).toBe("failed");
  expect(result.text).toMatch(/Nothing changed\./);
  expect(ofType("step-finished")).toMatchObject([{ state: "failed" }]);
});

test("looking around, or running the tests, is no way to finish a change", async () => {
  for (const command of ["ls", "node -e 0"]) {
    const { run } = await native(makeProject(), [call("shell", { command }), ...Array(4).fill("Created.")]);
    expect(await run("create x.txt", open)).toMatchObject({ status: "failed", changedFiles: [] });
  }
});

test("an early stop gets bounded nudges that list the real tools", async () => {
  const { run, told, requests } = await native(makeProject(), [
    "I will now edit it.",
    "",
    call("apply_patch", {}),
    call("apply_patch", {}),
    write,
  ]);
  expect((await run("create x.txt", open)).status).toBe("failed");
  for (const index of [1, 2, 3]) expect(told(index)).toContain("edit, add, write");
  expect(requests).toHaveLength(4);
});

test("a model that keeps failing native calls is moved to guided ones", async () => {
  const project = makeProject({ "src/stats.js": statsPackage["src/stats.js"] });
  const { run, requests, told } = await native(project, ["Hm.", "Hm.", "Hm.", "Hm.", plan(editMean), fence(rightMean)]);
  expect((await run("fix mean()")).status).toBe("done");
  expect(requests[4].tools).toBeUndefined();
  expect(told(4)).toContain("fix mean()");
});

test("a reply that repeats itself for ever is aborted", async () => {
  const forever = (_, response) => {
    const timer = setInterval(() => send(response, { content: "I will now fix the function. " }), 1);
    response.on("close", () => clearInterval(timer));
  };
  const { run, told } = await native(makeProject(), [forever, write, "Done."]);
  expect((await run("create x.txt", open)).status).toBe("done");
  expect(told(1)).toContain("repeating itself");
});

test("a file that the user changed after it was read, or while asking, is not overwritten", async () => {
  const project = makeProject({ "a.txt": "one\n" });
  const edit = (old) => call("edit", { path: "a.txt", old, new: "two" });
  const meddle = (text, then) => () => {
    project.write("a.txt", text);
    return then;
  };
  const replies = [meddle("one\nmine\n", edit("one")), call("read", { path: "a.txt" }), edit("one")];
  const { run, told } = await native(project, replies, { answers: [meddle("one\nmine\nmore\n", { answer: "yes" })] });
  await run("fix a.txt", open);
  expect(told(1)).toContain("has changed");
  expect(project.read("a.txt")).toBe("one\nmine\nmore\n");
});

test("a refusal's comment goes to the model", async () => {
  const { run, told } = await native(makeProject(), [write, "All right."], {
    answers: [{ answer: "no", comment: "call it y.txt" }],
  });
  await run("create x.txt", open);
  expect(told(1)).toContain("call it y.txt");
});

test("a refused edit of a secret file quotes none of it", async () => {
  const { run, requests } = await native(makeProject({ ".env": "KEY=dummy-marker\n" }), [
    call("edit", { path: ".env", old: "KEY=dummy-markers", new: "x" }),
  ]);
  await run("fix the key", open);
  expect(JSON.stringify(requests[1].messages.at(-1))).not.toContain("dummy");
});

test("a project rule reaches the model, and the door enforces it", async () => {
  const project = makeProject({
    ".freeai": "Never modify files in the migrations folder\n",
    "migrations/1.sql": "a\n",
  });
  const { run, requests } = await native(project, [call("edit", { path: "migrations/1.sql", old: "a", new: "b" })]);
  await run("fix the schema", open);
  expect(requests[0].messages[1].content).toContain("Never modify");
  expect(project.read("migrations/1.sql")).toBe("a\n");
});

test("limits of turns and tokens stop a task", async () => {
  const reads = [1, 2, 3].map((start) => call("read", { path: "a", start }));
  const project = makeProject({ a: "a\nb\nc\n" });
  expect((await (await native(project, reads)).run("fix a", { maxTurns: 2 })).text).toContain("--max-turns");
  expect((await (await native(project, reads)).run("fix a", { maxTokens: 20 })).text).toContain("--max-tokens");
});
