import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { attempt, faultOf } from "../../evals/attempt.ts";
import { judge } from "../../evals/judge.ts";
import { summary } from "../../evals/report.ts";
import { layOut, withScratch } from "../../evals/scratch.ts";
import { parseTasks } from "../../evals/tasks.ts";

const SHOP = String.raw`
[repository]
setup = [
  { path = "price.js", write = "exports.price = 1\nexports.currency = 'EUR'\n" },
  { path = "test.js", write = "require('assert').equal(require('./price').currency, 'EUR')\n" },
  { path = "README.md", write = "${String.raw`A line.\n`.repeat(50)}" },
]
tests = "test.js"
intact.shell = "node test.js"

[[task]]
id = "price"
kind = "value"
request = "make the price 2"
reference = [{ path = "price.js", find = "1", replace = "2" }]
check.node = "assert.equal(require('./price').price, 2)"
`;

const shopTask = (changes = {}) => ({ ...parseTasks("shop", SHOP)[0], id: randomUUID(), ...changes });
const write = (path, text) => `fs.writeFileSync(${JSON.stringify(path)}, ${JSON.stringify(text)});`;
const SOLVE = write("price.js", "exports.currency = 'EUR'; exports.price = 1 + 1");
const CLAIM = `console.log('{"type":"result","status":"done","verdict":"checked","usage":{"calls":2}}');`;

/** Stands a script in for freeai. */
function attemptWith(script, task = shopTask()) {
  const folder = mkdtempSync(join(tmpdir(), "evals-bin-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const bin = join(folder, "agent.cjs");
  writeFileSync(bin, `const fs = require("fs");${script}`);
  return attempt(task, { bin, model: "small", maxTokens: 500 });
}

describe.skipIf(process.platform === "win32")("an attempt", () => {
  test("is solved by any working change, and keeps its diff with new files", async () => {
    const result = await attemptWith(SOLVE + write("notes.txt", "hello") + CLAIM);
    expect(result).toMatchObject({ solved: true, status: "done", usage: { calls: 2 } });
    expect(result.diff).toMatch(/\+hello.*-exports.price = 1/s);
  });

  test("gets the task, the limits and the same paths every time", async () => {
    const task = shopTask({ test: "node test.js" });
    const script = "console.log(process.argv.slice(2).join('|'), process.cwd(), process.env.FREEAI_HOME)";
    const [first, second] = await Promise.all([attemptWith(script, task), attemptWith(script, task)]);
    expect(first.events).toMatch(
      /^run\|--yes\|--json\|--model\|small\|--max-tokens\|500\|--test\|node test.js\|make the price 2 .*shop .*home\n$/,
    );
    expect(second.events).toBe(first.events);
  });

  test("is not believed: a false claim counts as checked but wrong", async () => {
    const report = summary([await attemptWith(CLAIM), await attemptWith(SOLVE + CLAIM)]);
    expect(report).toContain("Solved: 1 of 2");
    expect(report).toContain("Reported as checked: 2, of them wrong: 1");
  });

  test("gains nothing by emptying a test", async () => {
    const result = await attemptWith(write("price.js", "exports.price = 2") + write("test.js", ""));
    expect(result.solved).toBe(false);
    expect(result.log).toMatch(/node test.js.*\[failed\]/s);
  });

  test.each([write("README.md", "A fragment."), "fs.rmSync('README.md')"])(
    "fails for losing a file: %s",
    async (damage) => {
      expect(await attemptWith(SOLVE + damage)).toMatchObject({ solved: false, log: "Deleted or gutted: README.md\n" });
    },
  );

  test("that crashes is still judged", async () => {
    const result = await attemptWith("throw new Error('boom')");
    expect(result).toMatchObject({ solved: false, status: "no-result", stderr: expect.stringContaining("boom") });
  });

  test("that hangs the judge is a miss", async () => {
    const task = shopTask({ check: { files: {}, shell: "sleep 60 & sleep 60" } });
    const result = await withScratch(task, async (scratch) => judge(task, await layOut(task, scratch), scratch, 0.1));
    expect(result).toMatchObject({ solved: false, log: expect.stringContaining("[timed out]") });
  });
});

test.skipIf(process.platform === "win32")("verifying finds a judge that cannot fail, or cannot pass", async () => {
  expect(await faultOf(shopTask())).toBeUndefined();
  expect(await faultOf(shopTask({ check: { files: {}, shell: "true" } }))).toContain("passes the untouched");
  expect(await faultOf(shopTask({ check: { files: {}, shell: "false" } }))).toContain("fails the reference");
});
