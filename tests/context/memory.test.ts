import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { recall } from "../../src/context/memory.ts";
import { factsOf, memoryFile, replaceFact, saveFact } from "../../src/context/memory-store.ts";
import { addToHistory } from "../../src/sessions/history.ts";
import { pastTasksTool } from "../../src/tools/past-tasks.ts";
import { rememberTool } from "../../src/tools/remember.ts";
import { makeProject } from "../support/project.ts";

test("only fitting facts are recalled, and another project gets only the global ones", async () => {
  const project = makeProject();
  await saveFact(project, { text: "Prices are stored\nin cents", scope: "project" });
  await saveFact(project, { text: "Show a price with its currency", scope: "global" });
  expect(recall("round the stored price", project)).toEqual([
    "Prices are stored in cents",
    "Show a price with its currency",
  ]);
  expect(recall("fix the login", project)).toEqual([]);
  expect(recall("price", { ...project, data: `${project.data}-other` })).toEqual(["Show a price with its currency"]);
});

test("facts saved at once are all kept, each once", async () => {
  const project = makeProject();
  await Promise.all(["a", "b", "c", "a"].map((text) => saveFact(project, { text, scope: "project" })));
  expect(factsOf(project).toSorted((a, b) => a.text.localeCompare(b.text))).toMatchObject([
    { text: "a" },
    { text: "b" },
    { text: "c" },
  ]);
});

test("a file edited by hand keeps its other lines when a fact is forgotten", async () => {
  const project = makeProject();
  await saveFact(project, { text: "x", scope: "global" });
  const file = memoryFile(project, "global");
  writeFileSync(file, "\uFEFF# Mine\r\n\r\n* one\r\ntwo");
  await replaceFact(project, factsOf(project)[0]);
  expect(readFileSync(file, "utf8")).toBe("# Mine\n\ntwo\n");
});

test("the model's fact is declared first and saved only when the action runs", async () => {
  const project = makeProject();
  const action = await rememberTool(project).prepare({ fact: "Use pnpm" });
  expect([action.effects, factsOf(project)]).toEqual([[{ kind: "remember", fact: "Use pnpm" }], []]);
  await action.run();
  expect(factsOf(project)).toEqual([{ text: "Use pnpm", scope: "project" }]);
});

test("the model can search past tasks", async () => {
  const project = makeProject();
  for (const task of ["fix the median", "add a logo"]) {
    addToHistory(project, "s", { type: "task", taskId: task, time: 0, task, model: "m" });
    addToHistory(project, "s", { type: "result", taskId: task, time: 1, status: "done", changedFiles: [], text: "Ok" });
  }
  const action = await pastTasksTool(project).prepare({ query: "median" });
  expect((await action.run()).output).toBe("1970-01-01 done: fix the median\n  Ok");
});
