import fc from "fast-check";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { UsageError } from "../../src/core/errors.ts";
import { readSet, selectTasks } from "../../src/evals/sets.ts";
import { parseTasks } from "../../src/evals/tasks.ts";
import { makeProject } from "../support/project.ts";
import { priceTask, question } from "./support.ts";

const fileOf = (...task) => stringify({ task });
const setOf = (files) => readSet(makeProject(files).root);

test("the shipped suite needs no download, no Python and no shell", () => {
  const { tasks } = readSet("suite");
  const checks = tasks.flatMap(({ check, repository }) => [check, repository.intact]);
  expect(tasks.length).toBeGreaterThanOrEqual(10);
  expect(tasks.filter(({ repository }) => repository.source)).toEqual([]);
  expect(checks.filter(({ shell, python }) => shell || python)).toEqual([]);
});

// Only counts are asserted, so that a failure shows nothing of a blind set.
test("the large sets share no id and no package, and only those set aside are blind", () => {
  const sets = ["everyday", "wider", "set-aside", "set-aside-2"].map((name) => readSet(`evals/${name}`));
  const names = sets.flatMap(({ tasks }) => [
    ...new Set(tasks.flatMap(({ id, repository }) => [id, repository.source?.name ?? id])),
  ]);
  expect(names.length - new Set(names).size).toBe(0);
  expect(sets.map(({ blind }) => blind)).toEqual([false, false, true, true]);
});

test("selects by id or kind, takes a draft only by its id, and refuses a name that matches nothing", () => {
  const tasks = [priceTask({ id: "a" }), priceTask({ id: "b", draft: true }), { ...question(["x"]), id: "c" }];
  const set = setOf({ "shop.toml": fileOf(...tasks) });
  const ids = (only) => selectTasks(set, only).map(({ id }) => id);
  expect([ids(), ids("value"), ids("B, question")]).toEqual([["a", "c"], ["a"], ["b", "c"]]);
  expect(() => ids("a,dcos")).toThrow('"dcos"');
});

test("a file with a BOM, CRLF and a capital gives the same tasks as a clean one", () => {
  const text = `[[task]]\nid = "a"\nkind = "question"\ncites = ["x"]\nrequest = '''\none\ntwo'''\n`;
  expect(setOf({ "a.TOML": `\ufeff${text.replace("question", "Question").replaceAll("\n", "\r\n")}` }).tasks).toEqual(
    setOf({ "a.toml": text }).tasks,
  );
});

test.each([
  ['task = []\n[repository]\ntest = "x"', /shop.toml.*"test"/s],
  ["[[task", /shop.toml/],
  ["version = 2\ntask = []", /only version 1/],
  [fileOf({ ...question(["x"]), check: {} }), /"check"/],
  [fileOf(priceTask({ cites: ["x"] })), /"cites"/],
  [fileOf(priceTask({ id: "a" }), priceTask({ id: "a" })), /"a" .* is taken/],
])("a faulty file is refused with the cause: %#", (text, cause) => {
  expect(() => setOf({ "shop.toml": text })).toThrow(cause);
});

test("any damage to a file gives tasks or a usage error", () => {
  const text = fileOf(priceTask({ id: "a" }));
  const damaged = (at, length, inserted) => {
    try {
      return Array.isArray(parseTasks("a.toml", text.slice(0, at) + inserted + text.slice(at + length)));
    } catch (error) {
      return error instanceof UsageError;
    }
  };
  fc.assert(fc.property(fc.nat(text.length), fc.nat(9), fc.string(), damaged), { seed: 8 });
});

test("a checkout of QuixBugs gives a task for each tested program, without its correction", () => {
  const { name, tasks } = setOf({
    "conftest.py": "import pytest\n",
    "python_programs/add_one.py": 'def add_one(n):\n    return n\n\n"""\nAdds one.\n"""\n',
    "correct_python_programs/add_one.py": "def add_one(n):\n    return n + 1\n",
    "python_testcases/test_add_one.py": "",
  });
  expect([name, tasks.map(({ id }) => id)]).toEqual(["quixbugs", ["quixbugs-add-one"]]);
  expect(JSON.stringify(tasks[0].repository)).not.toContain("n + 1");
  expect(tasks[0].reference[0].write).toMatch(/n \+ 1.*Adds one/s);
});
