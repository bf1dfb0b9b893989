import { describe, expect, test } from "vitest";
import { call, fence, nativeModel, plan } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { assistantFor, editMean, rightMean, statsPackage, wrongMean } from "../support/tasks.ts";

const yes = { answer: "yes" };
const repair = (code) => [JSON.stringify(editMean), fence(code), '{"action":"done"}'];
const noTests = { "src/stats.js": statsPackage["src/stats.js"] };

describe("a guided task", () => {
  test("is planned, written and checked in two calls and one question", async () => {
    const project = makeProject(statsPackage);
    const { run, requests, asked, told } = await assistantFor(project, [plan(editMean), fence(rightMean)], {
      answers: [yes],
    });
    const result = await run("fix mean() for three values");
    expect(result).toMatchObject({ status: "done", verdict: "checked", changedFiles: ["src/stats.js"] });
    expect(project.read("src/stats.js")).toBe(statsPackage["src/stats.js"].replace("/ 2", "/ xs.length"));
    expect(requests).toHaveLength(2);
    expect(asked).toHaveLength(1);
    expect(told(0)).toContain("mean in src/stats.js:1-3");
    expect(JSON.stringify(requests[0].format)).toContain('"const":"src/stats.js"');
    expect(JSON.stringify(requests[0].format)).toContain('"const":"open"');
  });

  test("renames, moves and removes with no call beyond the plan, and one question", async () => {
    const project = makeProject({
      "a.js": "export function one() {}\n\nexport function unused() {}\n",
      "b.js": 'import { one } from "./a.js";\none();\n',
    });
    const steps = plan(
      { action: "rename", path: "a.js", symbol: "one", to: "first" },
      { action: "delete", path: "a.js", symbol: "unused" },
      { action: "move", path: "a.js", to: "lib/" },
    );
    const { run, requests, asked } = await assistantFor(project, [steps], { answers: [yes] });
    expect((await run("rename one to first, remove unused, move a.js to lib/")).status).toBe("done");
    expect(project.read("lib/a.js")).toBe("export function first() {}\n");
    expect(project.read("b.js")).toBe('import { first } from "./lib/a.js";\nfirst();\n');
    expect([requests.length, asked.length]).toEqual([1, 1]);
  });

  test("rewrites only a few lines of a long function", async () => {
    const body = Array.from({ length: 120 }, (_, n) => `    total += step_${n}(value)`).join("\n");
    const source = `def run(value):\n    total = 0\n${body}\n    timeout = 30\n    return total\n`;
    const project = makeProject({ "job.py": source });
    const step = { action: "edit", path: "job.py", symbol: "run", what: "timeout 60" };
    const { run } = await assistantFor(project, [plan(step), '{"first":"timeout = 30"}', fence("    timeout = 60")]);
    await run("set the timeout in run() to 60");
    expect(project.read("job.py")).toBe(source.replace("= 30", "= 60"));
  });

  test("writes a document that holds fences and a sample call, byte for byte", async () => {
    const readme =
      '# Use\n\n```sh\nnpm i\n```\n\n```json\n{"name":"shell","arguments":{"command":"touch x"}}\n```\n\n<think>';
    const project = makeProject();
    const { run } = await assistantFor(project, [
      plan({ action: "write", path: "README.md", what: "usage" }),
      fence(readme),
    ]);
    await run("write a README.md");
    expect(project.read("README.md")).toBe(`${readme}\n`);
    expect(project.has("x")).toBe(false);
  });

  test.each([
    ["fenced JSON", `Here:\n\`\`\`json\n${plan(editMean)}\n\`\`\``],
    ["a numbered list", "Plan:\n1. Edit `mean` in src/stats.js: divide by length"],
    ["a thought first", `<think>1. Delete everything</think>${plan(editMean)}`],
    ["steps as one string", JSON.stringify({ steps: "Edit mean in stats.js: divide by length" })],
  ])("recovers a plan given as %s", async (_, reply) => {
    const { run } = await assistantFor(makeProject(noTests), [reply]);
    expect((await run("fix mean()", { plan: "only" })).text).toBe("1. Edit mean in src/stats.js: divide by length");
  });

  test.each(['{"steps":[]}', '{"steps":7}', "<think>never closed", plan({ ...editMean, path: "nowhere.js" })])(
    "asks again after the plan %s",
    async (reply) => {
      const { run, requests } = await assistantFor(makeProject(noTests), [reply, plan(editMean)]);
      expect((await run("fix mean()", { plan: "only" })).status).toBe("planned");
      expect(requests).toHaveLength(2);
    },
  );
});

describe("a draft", () => {
  test("gets the imports that it forgot", async () => {
    const project = makeProject({
      "ops.py": "def one():\n    return 1\n",
      "use.py": "from ops import one\n\n\ndef a():\n    return one()\n",
    });
    const steps = plan(
      { action: "add", path: "ops.py", symbol: "tau" },
      { action: "add", path: "use.py", symbol: "b" },
    );
    const { run } = await assistantFor(project, [
      steps,
      fence("def tau():\n    return math.tau"),
      fence("def b():\n    return tau()"),
    ]);
    await run("add tau() to ops.py and add b() to use.py");
    expect([project.read("ops.py"), project.read("use.py")].map((text) => text.split("\n")[0])).toEqual([
      "import math",
      "from ops import one, tau",
    ]);
  });
});

test("the report lists only the mentions of a removed name that are still there", async () => {
  const project = makeProject({
    "a.py": "def old():\n    pass\n\n\ndef user():\n    old()\n\n\ndef other():\n    return old()\n",
  });
  const remove = (symbol) => ({ action: "delete", path: "a.py", symbol });
  const { run } = await assistantFor(project, [plan(remove("old"), remove("user"))]);
  expect((await run("remove old() and user()")).text).toContain("Still mentioned at `a.py:2`.");
});

test("removing a module's only definition removes the module and its re-exports", async () => {
  const project = makeProject({
    "to-text.js": "const toText = (x) => String(x)\nmodule.exports = toText\n",
    "index.js": "const toText = require('./to-text')\nconst one = 1\nmodule.exports = { one, toText }\n",
  });
  const { run } = await assistantFor(project, [plan({ action: "delete", path: "to-text.js", symbol: "toText" })]);
  await run("remove toText");
  expect([project.has("to-text.js"), project.read("index.js")]).toEqual([
    false,
    "const one = 1\nmodule.exports = { one }\n",
  ]);
});

describe("approval", () => {
  test("a no writes nothing", async () => {
    const project = makeProject(statsPackage, { git: true });
    const { run } = await assistantFor(project, [plan(editMean)], { answers: [{ answer: "no" }] });
    expect(await run("fix mean()")).toMatchObject({ status: "declined", changedFiles: [] });
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test("an edited plan is shown again, and run in the user's words", async () => {
    const edit = { answer: "edit", text: "1. Edit sum in src/stats.js: start from one" };
    const code = "export function sum(xs) {\n  return xs.reduce((a, b) => a + b, 1);\n}";
    const { run, asked, told } = await assistantFor(makeProject(noTests), [plan(editMean), fence(code)], {
      answers: [edit, yes],
    });
    expect((await run("fix mean()")).status).toBe("done");
    expect(asked[1].steps).toEqual([{ action: "edit", path: "src/stats.js", symbol: "sum", what: "start from one" }]);
    expect(told(1)).toContain("start from one");
  });

  test("a comment goes to the model, with the code that it names", async () => {
    const answers = [{ answer: "revise", comment: "the fault is in sum()" }, { answer: "no" }];
    const { run, told } = await assistantFor(
      makeProject(noTests),
      [plan(editMean), plan({ ...editMean, symbol: "sum" })],
      { answers },
    );
    await run("fix mean()");
    expect(told(1)).toMatch(/sum in src\/stats.js[\s\S]*the fault is in sum/);
  });

  test("nothing can be changed while planning, even under --yes", async () => {
    const project = makeProject({ a: "old\n" }, { git: true });
    project.write("a", "mine\n");
    const replies = [
      call("write", { path: "b", content: "x" }),
      call("shell", { command: "git checkout -- a" }),
      call("plan", { steps: ["Tidy"] }),
    ];
    const { run } = await assistantFor(project, replies, { model: nativeModel });
    await run("update things", { plan: "only" });
    expect([project.read("a"), project.has("b")]).toEqual(["mine\n", false]);
  });

  test("a command that creates files leads to a new plan, with approval", async () => {
    const project = makeProject();
    const scaffold = { action: "shell", command: "echo 'x = 1' > app.py" };
    const replies = [
      plan(scaffold, { action: "edit", path: "main.py", what: "guess" }),
      plan({ action: "edit", path: "app.py", symbol: "x", what: "set to 2" }),
      fence("x = 2"),
    ];
    const { run, ofType, told } = await assistantFor(project, replies);
    expect((await run("create an app with x at 2")).status).toBe("done");
    expect(told(1)).toContain("created app.py");
    expect(ofType("approved")).toHaveLength(2);
    expect(project.read("app.py")).toBe("x = 2\n");
  });
});

describe("checks", () => {
  test("a check that keeps failing fails the task, and the user may undo it", async () => {
    const project = makeProject(statsPackage);
    const replies = [plan(editMean), fence(wrongMean()), ...[5, 6].flatMap((by) => repair(wrongMean(by)))];
    const { run } = await assistantFor(project, replies, { answers: [yes, true] });
    const result = await run("fix mean()", { test: "node --test" });
    expect(result).toMatchObject({ status: "failed", verdict: "failed", changedFiles: [] });
    expect(project.read("src/stats.js")).toBe(statsPackage["src/stats.js"]);
  });

  test("a failure from before the task is not blamed on it, nor called a check", async () => {
    const step = { action: "add", path: "src/stats.js", symbol: "one", what: "return 1" };
    const { run } = await assistantFor(makeProject(statsPackage), [plan(step), fence("export const one = () => 1;")]);
    const result = await run("add one() to src/stats.js");
    expect(result).toMatchObject({ status: "done", verdict: "not-checked" });
    expect(result.text).toContain("there before the task");
  });

  test("a test of the changed definition that still fails, in a new way, is repaired", async () => {
    const { run } = await assistantFor(makeProject(statsPackage), [
      plan(editMean),
      fence(wrongMean()),
      ...repair(rightMean),
    ]);
    expect((await run("fix mean()")).verdict).toBe("checked");
  });

  test("tests that passed anyway, and a run of no tests, check nothing", async () => {
    const passing = { ...statsPackage, "test/stats.test.js": 'import test from "node:test";\ntest("x", () => {});\n' };
    const first = await assistantFor(makeProject(passing), [plan(editMean), fence(rightMean)]);
    expect(await first.run("fix mean()")).toMatchObject({ verdict: "not-checked", evidence: "existing-tests-pass" });
    const second = await assistantFor(makeProject(noTests), [plan(editMean), fence(rightMean)]);
    expect(await second.run("fix mean()", { test: "node --test" })).toMatchObject({
      verdict: "not-checked",
      evidence: "parses",
    });
  });

  test("a failing test leads gathering to the code that it calls", async () => {
    const { run, told } = await assistantFor(makeProject(statsPackage), [plan(editMean), fence(rightMean)]);
    expect((await run("the tests are failing, fix it")).verdict).toBe("checked");
    expect(told(0)).toContain("mean in src/stats.js");
  });
});

describe("a question", () => {
  test("gets an answer and no plan, with false citations named", async () => {
    const { run, ofType } = await assistantFor(makeProject(noTests), [
      '{"action":"answer"}',
      "Sure! It halves the sum, src/stats.js:2 and src/stats.js:90.",
    ]);
    const result = await run("what does mean() do?");
    expect(result.status).toBe("answered");
    expect(result.text).toMatch(/^It halves[\s\S]*not in the project: src\/stats.js:90\./);
    expect(ofType("plan")).toEqual([]);
    expect(
      ofType("delta")
        .filter(({ kind }) => kind === "prose")
        .map(({ text }) => text)
        .join(""),
    ).toBe(result.text);
  });

  test("a secret file that the task names is left out", async () => {
    const { run, requests, ofType } = await assistantFor(makeProject({ ".env": "KEY=dummy-marker\n" }), ["Nothing."]);
    await run("what is in @.env?");
    expect(JSON.stringify(requests)).not.toContain("dummy-marker");
    expect(ofType("notice").map(({ text }) => text)).toContain("Left out as secret: .env.");
  });
});

test("a follow-up is shown what the last task changed", async () => {
  const { run, told } = await assistantFor(makeProject(noTests), [plan(editMean), fence(rightMean), plan(editMean)]);
  await run("fix mean()");
  await run("now make it faster", { plan: "only" });
  expect(told(2)).toContain("xs.length");
});
