import { describe, expect, test } from "vitest";
import { regExpOf } from "../../src/context/cues.ts";
import { gitQuestionIn } from "../../src/context/intent.ts";
import { smallModel } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { assistantFor, statsPackage } from "../support/tasks.ts";

describe("a request that is only a command", () => {
  test.each([
    ["git status", "git status"],
    ["please run `node --version`.", "node --version"],
    ["run the tests", "npm test"],
    ["can you run the stats tests?", "node --test test/stats.test.js"],
    ["rerun the tests for src/stats.js", "node --test test/stats.test.js"],
  ])("%s", async (request, command) => {
    const { run, requests } = await assistantFor(makeProject(statsPackage), []);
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
