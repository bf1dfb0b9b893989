import { expect, test, vi } from "vitest";
import { freeai } from "../support/freeai.ts";
import { call, nativeModel, scriptedOllama } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { freeaiInPty, keys } from "../support/pty.ts";
import { expectNoPulse, pulsing } from "../support/shell.ts";

const shell = (command, rest) => call("shell", { command, ...rest });
const runArgs = ["run", "--no-plan", "--tool-calling", "native", "--model", nativeModel.name];
const script = (calls) => scriptedOllama([...calls, "Done.", "Done.", "Done.", "Done."]);

async function run(project, flags, calls) {
  const ollama = await script(calls);
  const outcome = await freeai(project, [...runArgs, ...flags, "Do the job"], { ollama });
  return { ...outcome, sent: JSON.stringify(ollama.requests) };
}

test("with nobody to ask, a reader runs and a longer command names the flag that it needs", async () => {
  const project = makeProject({ "listed.txt": "" });
  const { code, stdout, stderr } = await run(project, ["--allow", "shell:ls"], [shell("ls"), shell("ls && touch m")]);
  expect([code, project.has("m")]).toEqual([3, false]);
  expect(stdout + stderr).toContain("--yes");
});

test("a secret reaches the model only with its own --allow", async () => {
  const project = makeProject({ ".env": "NAME=marker-4711\n" }, { git: true });
  for (const reading of [call("read", { path: ".env" }), shell("git show HEAD:.env")]) {
    const withheld = await run(project, ["--yes"], [shell("grep -r NAME ."), reading]);
    expect(withheld.code).toBe(3);
    expect(withheld.sent + withheld.stdout + withheld.stderr).not.toContain("marker-4711");
    expect((await run(project, ["--allow", "secret:.env"], [reading])).sent).toContain("marker-4711");
  }
});

test("while planning, nothing is changed, even under --yes", async () => {
  const project = makeProject({ a: "old\n" }, { git: true });
  project.write("a", "mine\n");
  const ollama = await script([
    call("write", { path: "b", content: "x" }),
    shell("git checkout -- a"),
    shell("touch m"),
  ]);
  await freeai(project, ["run", "--plan-only", "--yes", "--model", nativeModel.name, "Change a"], { ollama });
  expect(ollama.requests.length).toBeGreaterThan(1);
  expect([project.git("status", "--short"), project.read("a")]).toEqual([" M a\n", "mine\n"]);
});

test("an edit is committed without the user's staged work", async () => {
  const project = makeProject({ a: "a\n", b: "old\n" }, { git: true });
  project.write("a", "staged\n");
  project.git("add", "a");
  const calls = [
    call("edit", { path: "b", old: "old", new: "new" }),
    call("git", { action: "commit", message: "Edit b" }),
  ];
  expect((await run(project, ["--yes"], calls)).code).toBe(0);
  expect(project.git("show", "--name-only", "--format=%s")).toBe("Edit b\n\nb\n");
  expect(project.git("status", "--short")).toBe("M  a\n");
});

test("a job ends with the run", async () => {
  const project = makeProject();
  expect((await run(project, ["--yes"], [shell(pulsing, { background: true })])).sent).toContain("job j1");
  await expectNoPulse(project);
});

test("closing the terminal ends freeai and its command", async () => {
  const project = makeProject();
  const terminal = freeaiInPty(project, [...runArgs, "--yes", "Do the job"], {
    ollama: await script([shell(pulsing)]),
  });
  await vi.waitFor(() => expect(project.has("pulse")).toBe(true), 30_000);
  terminal.hangUp();
  await terminal.exited;
  await expectNoPulse(project);
});

test("Ctrl+C at a question is a no", async () => {
  const project = makeProject();
  const terminal = freeaiInPty(project, [...runArgs, "Do the job"], { ollama: await script([shell("touch m")]) });
  await terminal.sees(/Run `touch m`\?.*Yes/s);
  terminal.type(keys.ctrlC);
  await terminal.exited;
  expect(project.has("m")).toBe(false);
});
