import { randomUUID } from "node:crypto";
import { noUsage } from "../../src/core/model.ts";

/** The events of one task. `result: null` leaves it without an end, as when freeai is killed. */
export function taskEvents(task, { between = [], result = {}, model = "tiny:1b", time = Date.now() } = {}) {
  const taskId = randomUUID();
  const ending = {
    type: "result",
    status: "done",
    verdict: "checked",
    evidence: "test-of-change-passes",
    changedFiles: ["a.py"],
    text: `Report of ${task}`,
    usage: { ...noUsage, promptTokens: 1000, outputTokens: 200 },
    time: time + 5000,
    ...result,
  };
  const events = [{ type: "task", task, model, window: 8192 }, ...between, ...(result ? [ending] : [])];
  return events.map((event) => ({ taskId, time, ...event }));
}

export function saveTask(session, task, options) {
  for (const event of taskEvents(task, options)) session.record(event);
  return session;
}
