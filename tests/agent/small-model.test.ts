import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { variantsOf } from "../../src/agent/writing/drafts.ts";
import { swapped } from "../../src/agent/writing/swap.ts";
import { fence, plan, smallModel } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { assistantFor, rightMean, statsPackage, wrongMean } from "../support/tasks.ts";

const continuing = { ...smallModel, show: { template: "{{ if not $last }}", parameters: 'stop "<|im_end|>"' } };
const noTests = { "src/stats.js": statsPackage["src/stats.js"] };
const small = (project, replies, more) => assistantFor(project, replies, { model: smallModel, ...more });

test("a task that names its target takes one call and one question", async () => {
  const project = makeProject(statsPackage);
  const { run, requests, asked } = await small(project, [fence(rightMean)], { answers: [{ answer: "yes" }] });
  expect(await run("fix mean() for three values")).toMatchObject({ status: "done", verdict: "checked" });
  expect([requests.length, asked.length]).toEqual([1, 1]);
  expect(asked[0].steps).toEqual([{ action: "edit", path: "src/stats.js", symbol: "mean", what: "" }]);
});

test("a rename and a change of value take no call", async () => {
  const project = makeProject({ "a.py": "LIMIT = 20\n\n\ndef old_name():\n    return LIMIT\n" });
  const { run, requests } = await small(project, []);
  await run("rename old_name to new_name and raise LIMIT to 50");
  expect(project.read("a.py")).toBe("LIMIT = 50\n\n\ndef new_name():\n    return LIMIT\n");
  expect(requests).toEqual([]);
});

test("a request that leads nowhere is left to the model to plan, once it is told how", async () => {
  const { run, requests } = await small(makeProject(), [plan({ action: "write", path: "a.py", what: "greet" })]);
  expect((await run("make something that greets people", { plan: "only" })).text).toBe("1. Write a.py: greet");
  expect(requests[0].messages.at(-2).content).toContain("JSON plan");
});

test.each(["hello robot", "ok that seems good, thanks"])("%s is offered no plan", async (request) => {
  const { run, requests } = await small(makeProject(noTests), ['{"action":"answer"}', "Hello."]);
  expect(await run(request)).toMatchObject({ status: "answered", text: "Hello." });
  expect(JSON.stringify(requests[0].format)).not.toContain("steps");
});

test("the level's way of replying comes just before an answer", async () => {
  const { run, told } = await small(makeProject(noTests), ["It halves."], { settings: { assistance_level: "ultra" } });
  await run("what does mean() do?");
  expect(told(0)).toMatch(/one short sentence\.$/);
});

describe("a draft", () => {
  const readme = "# Tool\n\n## Install\n\nRun this:\n\n    npm i tool\n";

  test.each([rightMean.replace("export function mean(xs) {", ""), rightMean, fence(rightMean)])(
    "is begun for a model whose template continues a message (%#)",
    async (reply) => {
      const project = makeProject(noTests);
      const { run, requests } = await small(project, [reply], { model: continuing });
      expect(await run("fix mean()")).toMatchObject({ status: "done", verdict: "not-checked", evidence: "parses" });
      expect(requests[0].messages.at(-1)).toMatchObject({ content: "```javascript\nexport function mean(xs) {" });
      expect(requests[0].options.stop).toEqual(expect.arrayContaining(["<|im_end|>", "\n```", "\n\nexport "]));
      expect(project.read("src/stats.js")).toContain(rightMean);
    },
  );

  test("of an addition loses no line, and is drawn again if it lacks what was asked", async () => {
    const project = makeProject({ "README.md": readme });
    const drafts = ["## Install\n\nRun:\n\n    npm i tool", "## Install\n\nRun this:\n\n    yarn add tool"];
    const { run } = await small(project, drafts.map(fence));
    await run("add yarn to Install in the readme");
    expect(project.read("README.md")).toBe(`${readme}    yarn add tool\n`);
  });

  test("of a new section is begun with the title that the request gives", async () => {
    const project = makeProject({ "README.md": readme });
    const { run, requests } = await small(project, ["\n\nAsk the team."], { model: continuing });
    await run("add a Support section to the readme: explain whom to ask");
    expect(requests[0].messages.at(-1).content).toMatch(/\n## Support$/);
    expect(project.read("README.md")).toBe(`${readme}\n## Support\n\nAsk the team.\n`);
  });

  test("of a release goes on top, without the sentences that it copied", async () => {
    const old = "## 1.0.1\n\n- Fix the first bug.\n\n## 1.0.0\n\n- Start.\n";
    const project = makeProject({ "CHANGELOG.md": old });
    const { run } = await small(project, [fence("## 1.1.0\n\n- Fix the first bug.\n- Go faster.")]);
    await run("add a changelog entry for 1.1.0 about going faster");
    expect(project.read("CHANGELOG.md")).toBe(`## 1.1.0\n\n- Go faster.\n\n${old}`);
  });

  test.each([
    ["only adds a comment", wrongMean(2).replace("{", "{\n  // Fixed")],
    ["reads a name that nothing defines", wrongMean("count")],
  ])("that %s is drawn again", async (_, draft) => {
    const project = makeProject(noTests);
    const { run } = await small(project, [fence(draft), fence(rightMean)]);
    await run("fix mean()");
    expect(project.read("src/stats.js")).toContain(rightMean);
  });

  test("that is a copy is followed by one line, written again as a diff", async () => {
    const project = makeProject(noTests);
    const replies = ["\n  return sum(xs) / 2;\n}", "  return sum(xs) / xs.length;"];
    const { run, requests } = await small(project, replies, { model: continuing });
    await run("fix mean()");
    expect(requests[1].messages.at(-1).content).toBe("```diff\n-  return sum(xs) / 2;\n+");
    expect(project.read("src/stats.js")).toContain(rightMean);
  });

  test("of a long function is of the lines that the words lead to, and only those are shown", async () => {
    const body = Array.from({ length: 120 }, (_, n) => `    total += step_${n}(value)`).join("\n");
    const source = `def run(value):\n    total = 0\n${body}\n\n    retries = None\n\n    return total\n`;
    const project = makeProject({ "job.py": source });
    const { run, told } = await small(project, [fence("    retries = []")]);
    await run("retries in run() should start as an empty list");
    expect(told(0)).not.toContain("step_7");
    expect(project.read("job.py")).toBe(source.replace("None", "[]"));
  });

  test("has variants that hold only its lines and the old ones", () => {
    const text = fc.array(fc.constantFrom("a()", "b()", "c()", "# note", ""), { minLength: 1 });
    const holdsNothingElse = (old, draft) =>
      variantsOf(old.join("\n"), draft.join("\n")).every((variant) =>
        variant.split("\n").every((line) => line === "" || old.includes(line) || draft.includes(line)),
      );
    fc.assert(fc.property(text, text, holdsNothingElse), { seed: 1 });
    expect(variantsOf("# why\na()\nb()\nc()", "a()\nb()\nd()")[0]).toBe("# why\na()\nb()\nd()");
  });
});

describe("a backslash that a draft drops", () => {
  const isHost = (dot, least) =>
    `export function isHost(s) {\n  if (s.length < ${least}) return false;\n  return /^\\w+${dot}\\w+$/.test(s);\n}`;
  test.each([
    ["is put back beside another change", "isHost should accept shorter names", isHost(".", 3), isHost("\\.", 3)],
    ["stays out as the only change", "isHost should accept any separator", isHost(".", 5), isHost(".", 5)],
    ["stays out when asked", "isHost should not escape the dot", isHost(".", 3), isHost(".", 3)],
  ])("%s", async (_, request, draft, landed) => {
    const project = makeProject({ "host.js": `${isHost("\\.", 5)}\n` });
    const { run } = await small(project, [fence(draft)]);
    await run(request);
    expect(project.read("host.js")).toBe(`${landed}\n`);
  });
});

describe("a failing check", () => {
  test("has the candidate taken back and another drawn, warmer", async () => {
    const project = makeProject({
      ...statsPackage,
      "src/stats.js": `const sum = (xs) => xs[0] + xs[1] + xs[2];\n${wrongMean(2)}\n`,
    });
    const { run, requests, told } = await small(project, [fence(wrongMean()), ...Array(3).fill(fence(rightMean))], {
      settings: { assistance_level: "ultra" },
    });
    expect((await run("fix mean()", { test: "node --test" })).verdict).toBe("checked");
    expect(told(0)).toContain("assert.equal(mean([1, 2, 3]), 2)");
    expect(JSON.stringify(requests.at(-1).messages)).not.toContain("/ 4");
    expect(requests.at(-1).options.temperature).toBeGreaterThan(requests[0].options.temperature);
  });

  test("has each change of a draft tried alone, with no further call", async () => {
    const mean = (start, by) =>
      `export function mean(xs) {\n  let sum = ${start};\n  for (const x of xs) sum += x;\n  return sum / ${by};\n}`;
    const project = makeProject({ ...statsPackage, "src/stats.js": `${mean(0, 2)}\n` });
    const { run, requests } = await small(project, [fence(mean(1, "xs.length"))]);
    expect((await run("fix mean()", { test: "node --test" })).verdict).toBe("checked");
    expect([project.read("src/stats.js"), requests.length]).toEqual([`${mean(0, "xs.length")}\n`, 1]);
  });

  test("has common slips put right", async () => {
    const mean = (sign) => `export function mean(xs) {\n  return (xs[0] + xs[1] ${sign} xs[2]) / 3;\n}`;
    const project = makeProject({ ...statsPackage, "src/stats.js": `${mean("-")}\n` });
    const { run, requests } = await small(project, [fence(mean("-"))]);
    expect((await run("fix mean()", { test: "node --test" })).verdict).toBe("checked");
    expect([project.read("src/stats.js"), requests.length]).toEqual([`${mean("+")}\n`, 1]);
  });

  test("moves the search on to what the suspect calls", async () => {
    const sum = (start) => `export function sum(xs) {\n  return xs.reduce((a, b) => a + b, ${start});\n}`;
    const project = makeProject({ ...statsPackage, "src/stats.js": `${rightMean}\n\n${sum(1)}\n` });
    const { run } = await small(project, [fence(rightMean), fence(sum(0))]);
    expect((await run("fix mean()", { test: "node --test" })).verdict).toBe("checked");
    expect(project.read("src/stats.js")).toBe(`${rightMean}\n\n${sum(0)}\n`);
  });

  test("that no draft mends leaves the code as it was", async () => {
    const project = makeProject(statsPackage);
    const { run } = await small(
      project,
      [4, 5, 6, 7].map((by) => fence(wrongMean(by))),
    );
    expect(await run("fix mean()", { test: "node --test" })).toMatchObject({ status: "failed", changedFiles: [] });
    expect(project.read("src/stats.js")).toBe(statsPackage["src/stats.js"]);
  });

  test("that no draft mends is reported as it stands, not as a draft left it", async () => {
    const project = makeProject(statsPackage);
    const { run } = await small(
      project,
      [4, 5, 6, 7].map((by) => fence(`export function mean(xs) {\n  return xs.giraffe(${by});\n}`)),
    );
    const { status, text } = await run("fix mean()", { test: "node --test" });
    expect([status, text]).toEqual(["failed", expect.stringContaining("actual: 3")]);
    expect(text).not.toContain("giraffe");
  });

  test("that passed before leaves the first draft, since the test may be what is out of date", async () => {
    const project = makeProject({
      ...statsPackage,
      "src/stats.js": statsPackage["src/stats.js"].replace("/ 2", "/ xs.length"),
    });
    const { run } = await small(
      project,
      [4, 5, 6, 7].map((by) => fence(wrongMean(by))),
    );
    expect((await run("make mean() divide by four")).status).toBe("failed");
    expect(project.read("src/stats.js")).toContain(wrongMean(4));
  });
});

test("a follow-up test goes beside its file's tests, under a test's name, with its import", async () => {
  const project = makeProject({
    "pkg/ops.py": "def one():\n    return 1\n",
    "tests/test_ops.py": "def test_true():\n    assert True\n",
  });
  const replies = [fence("def two():\n    return 2"), fence("def test_two():\n    assert two() == 2")];
  const { run, ofType } = await small(project, replies);
  await run("add two() to ops.py");
  await run("now add a test for it");
  expect(ofType("plan")[1].plan.steps).toMatchObject([{ path: "tests/test_ops.py", symbol: "test_two" }]);
  expect(project.read("tests/test_ops.py")).toContain("from pkg.ops import two");
});

test.each([
  ["size = 20", "show 50 a page instead of 20", "size = 50"],
  ["f(size=20, n=3)", "change the size from 20 to 50", "f(size=50, n=3)"],
  ["LIMIT = 20", "raise LIMIT to 50", "LIMIT = 50"],
  ["N = 12 * 12", "hold 30 instead of 12", undefined],
  ['say("Helo")', 'change "Helo" to "Hello"', 'say("Hello")'],
  ["TTL = 600", "set TTL to 5 minutes", undefined],
  ["return x + 12", "f(1) returns 11 instead of 12", undefined],
  ["a = 20\nb = 20", "from 20 to 50", undefined],
  ["size = 120", "from 20 to 50", undefined],
])("a value is swapped only where the words leave no doubt: %s, %s", (code, request, after) => {
  expect(swapped(code, request)).toBe(after);
});

test.each([
  [
    "HISTORY.rst",
    "1.9 (2024-01-02)\n================\n\n* Old news here.\n\n1.8 (2023-01-02)\n================\n\n* Older.\n",
    'add 1.10.0 to the changelog, dated 2025-03-04: "Sort by name"',
    "1.10.0 (2025-03-04)\n===================\n\n* Sort by name\n\n\n1.9 (2024-01-02)",
  ],
  [
    "README.md",
    "# A\n\nWe recieve mail, and recieve it.\n",
    "readme typo: recieve should be receive",
    "We receive mail, and receive it.",
  ],
  [
    "a.py",
    'def run(x):\n    print("DEBUG", x)\n    return x\n',
    "remove the debug print from run()",
    "def run(x):\n    return x\n",
  ],
  [
    "pyproject.toml",
    '[project]\nclassifiers = [\n  "Python :: 3.8",\n  "Python :: 3.9",\n]\n',
    "drop the 3.8 classifier",
    '[\n  "Python :: 3.9",\n]',
  ],
  [
    "b.py",
    "import os\nimport re\n\n\ndef old_one():\n    return os.sep\n\n\nA = re.I\n",
    "remove old_one",
    /^import re\n/,
  ],
])("the words alone make this edit to %s", async (path, before, request, after) => {
  const project = makeProject({ [path]: before });
  const { run, requests } = await small(project, []);
  await run(request);
  expect(project.read(path).replace(/\n{3}/g, "\n\n")).toMatch(
    typeof after === "string" ? after.replace(/\n{3}/g, "\n\n") : after,
  );
  expect(requests).toEqual([]);
});

test("removing a Rust module takes its declaration and re-exports along", async () => {
  const project = makeProject({
    "src/lib.rs": "mod old;\nmod new;\npub use old::Old;\n",
    "src/old.rs": "pub struct Old;\n",
  });
  await (await small(project, [])).run("delete old.rs");
  expect([project.has("src/old.rs"), project.read("src/lib.rs")]).toEqual([false, "mod new;\n"]);
});

test("tests that failed before the task, unasked, never lead it to another definition", async () => {
  const project = makeProject(statsPackage);
  const { run } = await small(
    project,
    [4, 5, 6, 7].map((by) => fence(wrongMean(by))),
  );
  await run("make mean() divide by four");
  expect(project.read("src/stats.js")).toBe(statsPackage["src/stats.js"].replace("/ 2", "/ 4"));
});

test.each(["http://", ""])("a page that a question gives as %sHOST is fetched, not searched for", async (scheme) => {
  const server = createServer((_, response) =>
    response.setHeader("content-type", "text/plain").end("It is on port 7431."),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const { run, requests } = await small(makeProject(noTests), ["7431."]);
  expect((await run(`which port does ${scheme}127.0.0.1:${server.address().port}/ give?`)).text).toBe("7431.");
  expect(JSON.stringify(requests[0].messages)).toContain("port 7431");
});

test("a secret beside a value that freeai swaps is never sent", async () => {
  const key = `ghp_${"a1".repeat(18)}`;
  const project = makeProject({ "a.py": `def connect():\n    return dial("${key}", 20)\n` });
  const { run, requests } = await small(project, ["It dials."]);
  await run("change 20 to 50 in connect()");
  await run("why is that?");
  expect(project.read("a.py")).toContain(`"${key}", 50`);
  expect(JSON.stringify(requests)).not.toContain(key);
});

test("in an empty folder, the language that is asked for names the first file", async () => {
  const { run } = await small(makeProject(), []);
  expect((await run("make a python program that greets people", { plan: "only" })).text).toBe("1. Write main.py");
});

test("a polite order is planned with no call, whatever its verb", async () => {
  const { run } = await small(makeProject(noTests), []);
  expect((await run("could you tighten mean()?", { plan: "only" })).text).toBe("1. Edit mean in src/stats.js");
});

test("a file that changed between two tasks can be moved from", async () => {
  const project = makeProject({ "a.py": "def one():\n    return 1\n" });
  const { run } = await small(project, [fence("def two():\n    return 2")]);
  await run("add two() to a.py");
  writeFileSync(join(project.root, "a.py"), "def one():\n    return 11\n\n\ndef other():\n    return 3\n");
  expect(await run("move one() to b.py")).toMatchObject({ status: "done" });
  expect(project.read("b.py")).toContain("return 11");
});

test("a check asks for the network at most once in a task", async () => {
  const script = 'console.log("connect: network is unreachable"); process.exit(1);';
  const project = makeProject({
    ...noTests,
    "check.js": script,
    "package.json": '{"scripts":{"test":"node check.js"}}',
  });
  const { run, asked } = await small(project, [], { answers: Array(3).fill({ answer: "yes" }) });
  await run("rename mean to average");
  // With no sandbox, it does not ask at all.
  expect(asked.filter((question) => !question.steps).length).toBeLessThanOrEqual(1);
});
