import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { KINDS, loadTasks, parseTasks, selectTasks } from "../../evals/tasks.ts";

const load = (set) => loadTasks(fileURLToPath(new URL(`../../evals/${set}`, import.meta.url)));

test.each(["everyday", "set-aside"])("%s has two tasks of every kind", (set) => {
  expect(
    load(set)
      .map((task) => task.kind)
      .sort(),
  ).toEqual([...KINDS, ...KINDS].sort());
});

test("no id is used twice, and the sets share no package", () => {
  const [everyday, setAside] = [load("everyday"), load("set-aside")];
  expect(new Set([...everyday, ...setAside].map((task) => task.id)).size).toBe(48);
  const packages = (tasks) => tasks.flatMap((task) => task.repository.source?.name ?? []);
  expect(packages(setAside).filter((name) => packages(everyday).includes(name))).toEqual([]);
});

test("selects by id or kind, and refuses a name that matches nothing", () => {
  const tasks = load("everyday");
  expect(selectTasks(tasks, ["docs", "unique-key"])).toHaveLength(3);
  expect(() => selectTasks(tasks, ["docs", "dcos"])).toThrow('"dcos"');
});

test("a misspelt key is an error that names the file", () => {
  expect(() => parseTasks("shop", 'task = []\n[repository]\ntest = "x"')).toThrow(/shop.toml.*"test"/s);
});
