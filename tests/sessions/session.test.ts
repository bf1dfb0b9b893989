import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pastTasks } from "../../src/sessions/history.ts";
import { appendEntry, entriesFrom, newestEntries } from "../../src/sessions/log.ts";
import { openSession } from "../../src/sessions/session.ts";
import { sessionFile } from "../../src/sessions/store.ts";
import { makeProject, scratchFolder } from "../support/project.ts";
import { saveTask, taskEvents } from "../support/saved-task.ts";

const tasksOf = (session) => session.past.map(({ task }) => task);
const steps = ["one", "two", "three"].map((what) => ({ action: "open", what }));
const planned = { type: "plan", plan: { steps, files: [], checks: [], network: [] } };
const firstStepDone = [planned, { type: "approved" }, { type: "step-finished", index: 0, state: "done" }];

test("nothing is written until a task starts", () => {
  const project = makeProject();
  openSession(project, "last").record({ type: "notice", level: "info", text: "hello", taskId: "", time: 1 });
  expect(existsSync(project.home)).toBe(false);
});

test("the next run carries over the last few tasks of the last session", () => {
  const project = makeProject();
  saveTask(openSession(project, "new"), "older");
  const session = openSession(project, "new");
  for (const task of ["a", "b", "c", "d"]) saveTask(session, task);
  const next = openSession(project, "last");
  expect([next.id, tasksOf(next)]).toEqual([session.id, ["b", "c", "d"]]);
  expect(next.past[2].result).toEqual({ status: "done", changedFiles: ["a.py"], text: "Report of d" });
});

test("a session opens by the start of its id, and by nothing else", () => {
  const project = makeProject();
  const { id } = saveTask(openSession(project, "new"), "a");
  expect(openSession(project, { id: id.slice(0, 4) }).id).toBe(id);
  for (const wrong of ["../history", ""]) expect(() => openSession(project, { id: wrong })).toThrow("session list");
});

test.each([
  ["killed", firstStepDone, null, steps.slice(1)],
  ["interrupted", firstStepDone, { status: "interrupted" }, steps.slice(1)],
  ["killed during a retry", [...firstStepDone, { type: "step-started", index: 0 }], null, steps],
  ["failed", firstStepDone, { status: "failed" }, undefined],
  ["never approved", [planned], null, undefined],
])("the steps left of a plan that was %s", (_, between, result, left) => {
  const project = makeProject();
  saveTask(openSession(project, "new"), "big job", { between, result });
  expect(openSession(project, "last").unfinished?.steps).toEqual(left);
});

test("a torn last line loses only that line", () => {
  const project = makeProject();
  const { id } = saveTask(openSession(project, "new"), "a");
  for (const file of [sessionFile(project, id), join(project.data, "history.jsonl")])
    appendFileSync(file, '{"v":1,"ty');
  saveTask(openSession(project, "last"), "b");
  expect(tasksOf(openSession(project, "last"))).toEqual(["a", "b"]);
  expect(pastTasks(project).map(({ task }) => task)).toEqual(["b", "a"]);
});

test("two instances in one session keep each task with its own result", () => {
  const project = makeProject();
  const first = saveTask(openSession(project, "new"), "start");
  const second = openSession(project, "last");
  const [a, b] = [taskEvents("a"), taskEvents("b", { result: { status: "failed" } })];
  first.record(a[0]);
  second.record(b[0]);
  first.record(a[1]);
  second.record(b[1]);
  expect(openSession(project, "last").past.map(({ result }) => result.status)).toEqual(["done", "done", "failed"]);
  expect(pastTasks(project).map(({ result }) => result.text)).toEqual([
    "Report of b",
    "Report of a",
    "Report of start",
  ]);
});

test("secrets, pictures and streamed pieces stay out of the log", () => {
  const project = makeProject();
  const token = `ghp_${"a1B2".repeat(9)}`;
  const between = [
    { type: "delta", kind: "prose", text: "streamed" },
    { type: "change", change: { path: ".env", kind: "edit", before: "hunter", after: "hunter2" } },
    { type: "messages", keep: 0, messages: [{ role: "user", content: token, images: ["pixels"] }] },
  ];
  const { id } = saveTask(openSession(project, "new"), `use ${token}`, { between });
  for (const file of [sessionFile(project, id), join(project.data, "history.jsonl")]) {
    expect(readFileSync(file, "utf8")).not.toMatch(/a1B2|streamed|hunter|pixels/);
  }
});

test.skipIf(process.platform === "win32")("only the user can read a session", () => {
  const project = makeProject();
  const file = sessionFile(project, saveTask(openSession(project, "new"), "a").id);
  expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
});

test("a home that cannot be written warns once and stops nothing", () => {
  const project = makeProject();
  writeFileSync(project.home, "");
  const warnings = [];
  saveTask(
    openSession(project, "last", (text) => warnings.push(text)),
    "a",
  );
  expect(warnings).toEqual([expect.stringContaining("not being saved")]);
});

test("a log from a newer freeai is refused", () => {
  const project = makeProject();
  appendFileSync(sessionFile(project, saveTask(openSession(project, "new"), "a").id), '{"v":2}\n');
  expect(() => openSession(project, "last")).toThrow("newer freeai");
});

test("entries of any length and script read back from the end", () => {
  const text = fc
    .tuple(fc.string({ unit: "grapheme", maxLength: 5 }), fc.nat(30_000))
    .map(([unit, n]) => unit.repeat(n));
  const property = fc.property(fc.array(text, { maxLength: 5 }), (texts) => {
    const file = join(scratchFolder(), "log.jsonl");
    for (const text of texts) appendEntry(file, { text });
    expect([...newestEntries(file)].map(({ text }) => text).reverse()).toEqual(texts);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a log that is cut off anywhere keeps its whole lines, and takes new ones", () => {
  const property = fc.property(fc.array(fc.string({ unit: "binary" })), fc.nat(), (texts, cut) => {
    const file = join(scratchFolder(), "log.jsonl");
    for (const text of ["first", ...texts]) appendEntry(file, { text });
    const whole = readFileSync(file);
    const length = cut % whole.length;
    writeFileSync(file, whole.subarray(0, length));
    appendEntry(file, { text: "later" });
    const lines = whole.subarray(0, length + 1).filter((byte) => byte === 0x0a).length;
    const expected = [...["first", ...texts].slice(0, lines), "later"].map((text) => ({ text }));
    expect([...newestEntries(file)].reverse()).toEqual(expected);
    expect(entriesFrom(file, 0).entries).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
