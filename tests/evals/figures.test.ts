import { expect, test } from "vitest";
import { secondsByCause } from "../../src/evals/causes.ts";
import { compareInterleaved, compareWithSaved, pairsOf } from "../../src/evals/compare.ts";
import { signTest, wilsonInterval } from "../../src/evals/statistics.ts";

test("the interval is Wilson's", () => {
  const rounded = (share, cases) => wilsonInterval(share, cases).map((bound) => bound.toFixed(3));
  expect([rounded(0.8, 10), rounded(0, 10), rounded(1, 10)]).toEqual([
    ["0.490", "0.943"],
    ["0.000", "0.278"],
    ["0.722", "1.000"],
  ]);
});

test("the sign test is exact, for thousands of tasks too", () => {
  expect(signTest(5, 0)).toBeCloseTo(1 / 32, 10);
  expect(signTest(8, 2)).toBeCloseTo(56 / 1024, 10);
  expect(signTest(0, 0)).toBe(1);
  expect(signTest(1001, 1000)).toBeCloseTo(0.5, 6);
});

/** One task for each character: `+` is solved. */
const run = (marks, { entrant = "m", trials = 1, seconds = 1 } = {}) =>
  [...marks].flatMap((mark, index) =>
    Array(trials).fill({ entrant, task: `t${index}`, fingerprint: `f${index}`, solved: mark === "+", seconds }),
  );
const verdict = (before, after) => compareWithSaved([{ before: "m", after: "m" }], before, after)[0].solved.verdict;

test("a regression is a loss of tasks that chance does not explain", () => {
  expect(verdict(run("+++++++"), run("-----++"))).toBe("worse");
  expect(verdict(run("+++++++"), run("----+++"))).toBe("noise");
  expect(verdict(run("+++++--"), run("-----++"))).toBe("noise");
  expect(verdict(run("-------"), run("+++++++"))).toBe("noise");
});

test("repeating one lost task is no further evidence, and an edited task is not paired", () => {
  expect(verdict(run("+++", { trials: 20 }), run("-++", { trials: 20 }))).toBe("noise");
  const edited = run("-----").map((outcome, index) => (index > 0 ? outcome : { ...outcome, fingerprint: "new" }));
  expect(verdict(run("+++++"), edited)).toBe("noise");
});

test("results with no model or no task in common are refused", () => {
  expect(pairsOf(run("+"), ["other"], ["f0"])).toEqual([{ before: "m", after: "other" }]);
  expect(() => pairsOf(run("+"), ["a", "b"], ["f0"])).toThrow("are of m");
  expect(() => pairsOf(run("+"), ["m"], ["f9"])).toThrow("share no task");
});

test("an A/B looks both ways, and times only the tasks that both solved", () => {
  const outcomes = [...run("++++++-", { entrant: "a", seconds: 2 }), ...run("+++++++", { entrant: "b" })];
  expect(compareInterleaved({ before: "a", after: "b" }, outcomes)).toMatchObject({
    solved: { better: 1, worse: 0, verdict: "noise" },
    speed: { better: 6, worse: 0, verdict: "better" },
  });
});

const at = (second, type, fields = {}) => ({ type, time: second * 1000, ...fields });

test("each second has one cause, and freeai's own tools count as freeai", () => {
  const events = [
    at(1, "check-started"),
    at(3, "check-finished"),
    at(3, "model-started"),
    at(13, "model-finished", { usage: { writeMs: 4000 } }),
    at(13, "tool-started", { call: { name: "edit" } }),
    at(14, "tool-finished", { name: "edit" }),
    at(14, "tool-started", { call: { name: "shell" } }),
    at(19, "tool-finished", { name: "shell" }),
  ];
  expect(secondsByCause(events, 0, 20_000)).toEqual({ reading: 6, writing: 4, commands: 7, freeai: 3 });
});

test("a reply that was cut short or never ended is split at its first word", () => {
  const cut = [at(0, "model-started"), at(2, "delta"), at(5, "model-finished", { usage: { writeMs: 0 } })];
  const events = [...cut, at(5, "model-started"), at(6, "delta")];
  expect(secondsByCause(events, 0, 10_000)).toEqual({ reading: 3, writing: 7, commands: 0, freeai: 0 });
});
