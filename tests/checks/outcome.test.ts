import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readOutcome } from "../../src/checks/outcome.ts";

// Real output of each runner on two tests of add(), of which `sum` can be made to expect 4 from add(1, 2).
const recorded = Object.fromEntries(
  readFileSync(new URL("outputs.txt", import.meta.url), "utf8")
    .split(/^>>> /m)
    .slice(1)
    .map((entry) => /^(\S+) exit (\d+)\n([\s\S]*)/.exec(entry))
    .map(([, name, code, output]) => [name, { output, code: Number(code) }]),
);
const outcomeOf = (name) => readOutcome(recorded[name].output, recorded[name].code);
const counting = ["pytest", "unittest", "node", "node-spec", "vitest", "jest", "mocha", "tap", "tape", "cargo"];

test.each(counting)("counts the tests that %s ran", (runner) => {
  expect(outcomeOf(`${runner}-pass`)).toMatchObject({ passed: true, tests: 2, failures: [], summary: "2 passed" });
  expect(outcomeOf(`${runner}-fail`)).toMatchObject({ passed: false, tests: 2, summary: "1 failed, 1 passed" });
});

test.each([...counting, "go"])("knows when %s had no test to run", (runner) => {
  expect(outcomeOf(`${runner}-zero`)).toMatchObject({ tests: 0, failures: [], summary: "no tests ran" });
});

test.each([...counting, "go"])("names the failure, its values and its place from %s", (runner) => {
  const { failures, cause, places } = outcomeOf(`${runner}-fail`);
  expect(failures[0]).toMatch(/sum/i);
  expect(cause).toMatch(/\b3\b/);
  expect(cause).toMatch(/\b4\b/);
  expect(cause).not.toMatch(/node_modules|node:internal|rust_begin_unwind/);
  expect(places[0].path).toMatch(/calc|lib\.rs/);
});

test.each([
  ["pytest-broken", "No module named 'check2'"],
  ["unittest-broken", "No module named 'check2'"],
  ["jest-broken", "Cannot find module './nope'"],
  ["vitest-broken", "Cannot find module './nope'"],
  ["mocha-broken", "Cannot find module './nope'"],
  ["node-broken", "Cannot find module './nope'"],
  ["go-broken", "undefined: y"],
  ["cargo-broken", "expected `i32`, found `&str`"],
  ["tsc-fail", "not assignable to type 'number'"],
  ["script-js-fail", "3 !== 4"],
  ["script-py-fail", "assert add(1, 2) == 4"],
])("%s is a failure with a cause, not an empty run", (name, cause) => {
  const outcome = outcomeOf(name);
  expect(outcome.tests).not.toBe(0);
  expect(outcome.failures).toHaveLength(1);
  expect(outcome.cause).toContain(cause);
  expect(outcome.places).not.toEqual([]);
});

test("a failure keeps its name when lines move, times differ, or the output has colour and CRLF", () => {
  for (const [name, { output, code }] of Object.entries(recorded)) {
    const later = output.replace(/(?<=\.(py|js|go|rs|ts)(:|\(|", line ))\d+/g, "99").replace(/\d\.\d+(?=m?s)/g, "7.77");
    const painted = `\x1b[31m${later.replaceAll("\n", "\x1b[0m\r\n")}`;
    expect(readOutcome(painted, code).failures, name).toEqual(outcomeOf(name).failures);
  }
});

test("another assertion of a plain script is another failure", () => {
  const { output } = recorded["script-py-fail"];
  expect(readOutcome(output.replace("== 4", "== 5"), 1).failures).not.toEqual(outcomeOf("script-py-fail").failures);
});

test("a swallowed exit code, a stopped run and a silent failure do not pass", () => {
  expect(readOutcome(recorded["jest-fail"].output, 0).passed).toBe(false);
  expect(readOutcome("", null)).toMatchObject({ passed: false, summary: "stopped before it finished" });
  expect(readOutcome("", 2)).toMatchObject({ passed: false, tests: undefined, failures: ["exit code 2"] });
});

test("one Go package without tests does not make the run empty", () => {
  expect(readOutcome(recorded["go-zero"].output + recorded["go-pass"].output, 0).tests).toBeUndefined();
});

test("any mix of lines with a failing exit code gives a short account", () => {
  const lines = Object.values(recorded).flatMap(({ output }) => output.split("\n"));
  const holds = (picked) => {
    const { passed, summary, cause, failures, tests } = readOutcome(picked.join("\n"), 1);
    return !passed && !summary.includes("\n") && cause.split("\n").length <= 12 && (tests === 0 || failures.length > 0);
  };
  fc.assert(fc.property(fc.array(fc.oneof(fc.constantFrom(...lines), fc.string())), holds), { seed: 1 });
});
