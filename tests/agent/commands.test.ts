import { describe, expect, test } from "vitest";
import { placesChanged } from "../../src/agent/recent.ts";
import { regExpOf } from "../../src/context/cues.ts";
import { branchingIn, gitQuestionIn, intentOf } from "../../src/context/intent.ts";
import { planText } from "../../src/ui/transcript.ts";
import { smallModel } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { assistantFor, statsPackage } from "../support/tasks.ts";
import { travel } from "../support/workspace.ts";

describe("a request that is only a command", () => {
  test.each([
    ["git status", "git status"],
    ["please run `node --version`.", "node --version"],
    ["run the tests", "npm test"],
    ["run the lint script", "npm run lint"],
    ["run docs", "make docs"],
    ["can you run the stats tests?", "node --test test/stats.test.js"],
    ["rerun the tests for src/stats.js", "node --test test/stats.test.js"],
  ])("%s", async (request, command) => {
    const manifest = JSON.stringify({ scripts: { test: "node --test", lint: "true" } });
    const project = makeProject({ ...statsPackage, "package.json": manifest, Makefile: "docs:\n\ttrue\n" });
    const { run, requests } = await assistantFor(project, []);
    expect((await run(request, { plan: "only" })).text).toBe(`1. Run ${command}`);
    expect(requests).toEqual([]);
  });

  test.each([
    "npm test fails",
    "make test faster",
    "git status shows dist/",
    "run the tests and fix what fails",
    "run the tests on Windows too",
  ])("is not: %s", (request) => {
    expect(["typed_command", "running_tests"].filter((cue) => regExpOf(cue).test(request))).toEqual([]);
  });

  test("shows what it printed, and its failure sets no model to work", async () => {
    const { run, requests, ofType } = await assistantFor(makeProject(statsPackage), []);
    expect(await run("run the tests")).toMatchObject({ status: "failed", changedFiles: [] });
    expect(ofType("tool-finished")[0].printed).toMatch(/fail 1/);
    expect(requests).toEqual([]);
  });
});

describe("a small model's question", () => {
  test("about a name that no file holds is answered with no call", async () => {
    const { run } = await assistantFor(makeProject(statsPackage), ["In stats.js."], { model: smallModel });
    expect((await run("where is NO_COLOR read?")).text).toContain("No file of this project mentions `NO_COLOR`");
    expect((await run("where is `sum` defined?")).text).toContain("In stats.js.");
  });

  test("about what has changed is answered from the diff", async () => {
    const project = makeProject(statsPackage, { git: true });
    project.write("src/stats.js", statsPackage["src/stats.js"].replace("/ 2", "/ 7"));
    const { run, requests } = await assistantFor(project, ["The divisor."], { model: smallModel });
    await run("what changed?");
    expect(JSON.stringify(requests[0].messages)).toContain("+  return sum(xs) / 7;");
  });

  test.each([
    ["what did you just change?", "diff"],
    ["summarize my changes", "diff"],
    ["what were the last three commits?", "log"],
    ["what changes when strict is set?", undefined],
    ["how does it find the last commit of a branch?", undefined],
  ])("%s", (request, action) => {
    expect(gitQuestionIn(request)).toBe(action);
  });
});

describe("a check that has passed", () => {
  const files = {
    "package.json": JSON.stringify({ scripts: { test: "node limit.js" } }),
    "limit.js": "const MAX_LINES = 10;\n",
  };
  async function baselinesAround(between) {
    const project = makeProject(files);
    const { run, ofType } = await assistantFor(project, [], { model: smallModel });
    await run("set MAX_LINES to 20");
    between(project);
    await run("set MAX_LINES to 30");
    return ofType("check-finished").flatMap(({ baseline, summary }) => (baseline ? summary : []));
  }

  test("is not run again before the next task", async () => {
    expect(await baselinesAround(() => {})).toEqual(["passed", "passed last time"]);
  });

  test.each(["package.json", "new.txt"])("is run again once the user has saved %s", async (path) => {
    expect(await baselinesAround((project) => project.write(path, files[path] ?? ""))).toEqual(["passed", "passed"]);
  });
});

test.each([
  "@src/a.py explain this file",
  "I don't understand what mean does",
  "look at stats.js and tell me if it is right",
  "list the functions in stats.js",
  "check whether mean handles an empty list",
])("a question need not look like one: %s", (request) => {
  expect(intentOf(request)).toBe("question");
});

test.each([
  "check if the file exists before reading it",
  "check whether the list is empty first",
  "I don't get an error for null, it should throw",
  "list all the functions in the readme",
  "find the bug in mean",
])("nor is an order a question: %s", (request) => {
  expect(intentOf(request)).not.toBe("question");
});

test.each([
  ["make a new branch fix/mean", { action: "branch", name: "fix/mean" }],
  ["switch back to main", { action: "switch", name: "main" }],
  ["check out the hats branch", { action: "switch", name: "hats" }],
  ["create a branch for the empty list", undefined],
  ["switch to pathlib", undefined],
])("a branch: %s", (request, wanted) => {
  expect(branchingIn(request)).toEqual(wanted);
});

test.each([
  ["thanks!", /^Ready for a task/],
  ["hmm, that's not right", /^Say what should change/],
  ["who calls sum()?", /src\/stats.js:2: return sum\(xs\) \/ 2;\nsrc\/stats.js:5: export function sum/],
  ["find all todos", /notes.md:1: TODO: median/],
])("a small model is not asked: %s", async (request, answer) => {
  const project = makeProject({ ...statsPackage, "notes.md": "TODO: median\n" });
  const { run, requests } = await assistantFor(project, [], { model: smallModel });
  expect([(await run(request)).text, requests]).toEqual([expect.stringMatching(answer), []]);
});

test("when a slow suite fails, the failing file is checked first, and both must pass", async () => {
  const slow = "await new Promise((done) => setTimeout(done, 2000));\n";
  const project = makeProject({ ...statsPackage, "test/slow.test.js": slow });
  const { run, ofType } = await assistantFor(project, [], {
    model: smallModel,
    answers: [{ answer: "yes" }, { answer: "no" }],
  });
  await run("fix the failing tests");
  expect(ofType("plan")[0].plan.checks.map(({ command, required }) => [command, required])).toEqual([
    ["node --test test/stats.test.js", true],
    ["npm test", true],
  ]);
});

test.each([
  ["a line that the file has elsewhere", "def a():\n    x()\n\n\ndef b():\n    x()\n    y()\n    z()\n"],
  ["a removal", "def a():\n    x()\n\n\ndef b():\n    z()\n"],
])("a follow-up finds the function that was changed by %s", async (_, after) => {
  const before = "def a():\n    x()\n\n\ndef b():\n    y()\n    z()\n";
  expect(await placesChanged([{ path: "a.py", kind: "edit", before, after }])).toMatchObject([{ symbol: "b" }]);
});

describe("a folder", () => {
  const files = { ".gitignore": "*.log\n", "old/a.py": "A = 1\n", "old/tests/b.png": "\0\x01" };
  async function deleted(more) {
    const project = makeProject({ ...files, ...more }, { git: true });
    const answers = [{ answer: "yes" }, { answer: "yes" }];
    const { run, asked, events } = await assistantFor(project, [], { model: smallModel, answers });
    const { changedFiles } = await run("delete the old folder");
    const eventOf = (type) => events.find((event) => event.type === type);
    return { project, asked, changedFiles, plan: eventOf("plan").plan, summary: eventOf("tool-finished").summary };
  }

  test("is deleted on one yes, and undo brings it back", async () => {
    const { project, asked, changedFiles, plan, summary } = await deleted({});
    expect(changedFiles).toEqual(["old/a.py", "old/tests/b.png"]);
    expect([asked.length, project.has("old"), summary]).toEqual([2, false, "Deleted old"]);
    expect(planText(plan, 80)).not.toContain("Also edits");
    await travel(project);
    expect(project.git("status", "--short")).toBe("");
  });

  test("keeps what git ignores, and is then not called deleted", async () => {
    const { project, summary } = await deleted({ "old/run.log": "kept" });
    expect([project.has("old/tests"), project.read("old/run.log")]).toEqual([false, "kept"]);
    expect(summary).toContain("what git ignores there stay");
  });

  test("is asked about without the text of a secret file in it", async () => {
    const { asked, changedFiles } = await deleted({ "old/.env": "KEY=giraffe\n" });
    expect(changedFiles).toContain("old/.env");
    expect(JSON.stringify(asked)).toContain("A = 1");
    expect(JSON.stringify(asked)).not.toContain("giraffe");
  });
});
