import { expect, test } from "vitest";
import { freeai } from "../support/freeai.ts";
import { plan, scriptedOllama } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { freeaiInPty, keys } from "../support/pty.ts";
import { after, before, editStep, fix, heldReply, native, question, setUp, task } from "../ui/fixtures.ts";

test("the report goes to standard output and progress to standard error, from an empty home", async () => {
  const project = makeProject({ "calc.py": before });
  const ollama = await scriptedOllama(fix);
  const { code, stdout, stderr } = await freeai(project, ["run", "-y", "-m", "tiny:1b"], { ollama, input: task });
  expect([code, project.read("calc.py")]).toEqual([0, after]);
  expect(stderr).toContain("2 +     return x * 2");
  expect(stdout).toContain("calc.py");
  expect(stdout).not.toContain("return x");
});

test("an answer is printed once, and --continue remembers it", async () => {
  const { project, ollama } = await setUp(["It adds two.", "Yes."], { model: native });
  const { stdout, stderr } = await freeai(project, ["run", question], { ollama });
  expect([stdout.match(/adds two/g), stderr.match(/adds two/g)]).toEqual([["adds two"], null]);
  await freeai(project, ["run", "-c", "is that a bug?"], { ollama });
  expect(JSON.stringify(ollama.requests[1].messages)).toContain("It adds two.");
});

test("with an open pipe for input, a plan is refused at once, naming the flag, with no colour", async () => {
  const { project, ollama } = await setUp(fix);
  const { code, stdout, stderr } = await freeai(project, ["run", task], { ollama, input: null });
  expect([code, stdout, project.read("calc.py")]).toEqual([3, expect.stringContaining("--yes"), before]);
  expect(stdout + stderr).not.toContain("\x1b");
});

test("--plan-only prints the plan and changes nothing", async () => {
  const { project, ollama } = await setUp([plan(editStep)]);
  const { code, stdout } = await freeai(project, ["run", "--plan-only", task], { ollama });
  expect([code, stdout, project.read("calc.py")]).toEqual([0, expect.stringContaining("1. Edit double"), before]);
});

test("--json prints only events, and ends with the result", async () => {
  const { project, ollama } = await setUp(fix);
  const { events, result, stderr } = await freeai(project, ["run", "--json", "--yes", task], { ollama });
  expect([events[0].type, stderr]).toEqual(["task", ""]);
  expect(result).toMatchObject({ type: "result", status: "done", changedFiles: ["calc.py"] });
});

test.each([
  [[], "no task"],
  [["--bogus", task], "--bogus"],
  [["--max-turns", "0", task], "--max-turns"],
  [["--plan-only", "--no-plan", task], "--no-plan"],
  [["--allow", "everything", task], "everything"],
  [["--session", "nope", task], "nope"],
  [["-m", "missing:1b", task], "missing:1b"],
])("bad usage %j exits 2, with one failed result that names the cause", async (args, cause) => {
  const { project, ollama } = await setUp();
  const { code, events, stderr } = await freeai(project, ["run", "--json", ...args], { ollama });
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(events).toMatchObject([{ type: "result", status: "failed", text: expect.stringContaining(cause) }]);
});

test("SIGINT ends with an interrupted result and 130", async () => {
  const held = heldReply();
  const { project, ollama } = await setUp([held.reply]);
  const onStart = (child) => held.asked.then(() => child.kill("SIGINT"));
  const { code, result } = await freeai(project, ["run", "--json", task], { ollama, onStart });
  expect([code, result.status]).toEqual([130, "interrupted"]);
});

test.each([
  ["Enter", keys.enter, 0, after],
  ["Ctrl+C", keys.ctrlC, 130, before],
])("in a terminal the plan is asked about, and %s answers", async (_, key, code, text) => {
  const { project, ollama } = await setUp(fix);
  const pty = freeaiInPty(project, ["run", task], { ollama });
  await pty.sees("→ Yes");
  pty.type(key);
  expect([await pty.exited, project.read("calc.py")]).toEqual([code, text]);
});
