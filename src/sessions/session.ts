import { existsSync } from "node:fs";
import { isSecretPath, maskSecrets } from "../code/secrets.ts";
import type { PastTask } from "../core/agent.ts";
import type { Approver } from "../core/approver.ts";
import { messageOf } from "../core/errors.ts";
import type { AgentEvent } from "../core/event.ts";
import type { Step } from "../core/plan.ts";
import type { Project } from "../core/project.ts";
import { addToHistory, lastSessionId } from "./history.ts";
import { appendEntry } from "./log.ts";
import { findSession, type SavedTask, savedTasks, sessionFile } from "./store.ts";

export interface Session {
  id: string;
  /** The last few tasks, oldest first. */
  past: PastTask[];
  /** What is left of an approved plan that was interrupted. */
  unfinished?: { task: string; steps: Step[] };
  /** Never throws: a full disk must not end a task halfway. */
  record(event: AgentEvent): void;
  /** The same approver, with the time that each question waits for its answer put in the log. */
  timed(approver: Approver): Approver;
}

/** `id` is any unique start of a saved session's id. `open` is the whole id of one that may have saved nothing yet. */
export type WhichSession = "new" | "last" | { id: string } | { open: string };

const carriedTasks = 3;

/** Writes nothing until a task starts. `warn` is told, once, if the session cannot be saved. */
export function openSession(project: Project, which: WhichSession, warn?: (text: string) => void): Session {
  const id = chosenId(project, which) ?? newId();
  const recent: SavedTask[] = [];
  for (const task of savedTasks(project, id)) if (recent.unshift(task) === carriedTasks) break;
  const latest = recent.at(-1);
  const steps = latest ? stepsLeft(latest.events) : [];
  let taskId: string | undefined;
  let warned = false;

  function record(event: AgentEvent): void {
    if (event.type === "task") taskId = event.taskId;
    if (taskId === undefined || event.type === "delta" || event.type === "request") return;
    try {
      const safe = withoutSecrets(event);
      appendEntry(sessionFile(project, id), safe);
      addToHistory(project, id, safe);
    } catch (error) {
      if (!warned) warn?.(`This session is not being saved: ${messageOf(error)}`);
      warned = true;
    }
  }

  function wait<Answer>(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    const stamp = () => ({ taskId: taskId ?? "", time: Date.now() });
    record({ type: "wait-started", question, ...stamp() });
    return ask().finally(() => record({ type: "wait-finished", ...stamp() }));
  }

  return {
    id,
    past: recent.map(pastTask),
    unfinished: latest && steps.length > 0 ? { task: latest.task, steps } : undefined,
    record,
    timed: (approver) => ({
      reviewPlan: (plan, signal) => wait("Carry out this plan?", () => approver.reviewPlan(plan, signal)),
      permit: (asked, signal) => wait(asked.question, () => approver.permit(asked, signal)),
      confirm: (question, signal) => wait(question, () => approver.confirm(question, signal)),
      ask: (question, signal) => wait(question, () => approver.ask(question, signal)),
    }),
  };
}

function chosenId(project: Project, which: WhichSession): string | undefined {
  if (which === "new") return undefined;
  if (which !== "last") return "open" in which ? which.open : findSession(project, which.id);
  const id = lastSessionId(project);
  return id && existsSync(sessionFile(project, id)) ? id : undefined;
}

function newId(): string {
  return crypto.randomUUID().replace("-", "").slice(0, 10);
}

function withoutSecrets(event: AgentEvent): AgentEvent {
  const secretFile = event.type === "change" && [event.change.path, event.change.from ?? ""].some(isSecretPath);
  const kept = secretFile ? { ...event, change: { ...event.change, before: "", after: "" } } : event;
  const text = JSON.stringify(kept, (key, value: unknown) => {
    // A picture can show a secret that no pattern would find.
    if (key === "images") return undefined;
    return typeof value === "string" ? maskSecrets(value) : value;
  });
  return JSON.parse(text);
}

function pastTask({ task, events }: SavedTask): PastTask {
  const result = events.find((event) => event.type === "result");
  if (result) return { task, result: { status: result.status, changedFiles: result.changedFiles, text: result.text } };
  const changed = new Set(events.flatMap((event) => (event.type === "change" ? [event.change.path] : [])));
  return { task, result: { status: "interrupted", changedFiles: [...changed], text: "The task was cut short." } };
}

function stepsLeft(events: AgentEvent[]): Step[] {
  let proposed: Step[] = [];
  let approved: Step[] = [];
  const done = new Set<number>();
  for (const event of events) {
    if (event.type === "result" && event.status !== "interrupted") return [];
    if (event.type === "plan") proposed = event.plan.steps;
    if (event.type === "approved") {
      approved = proposed;
      done.clear();
    }
    // A failed check starts a finished step again.
    if (event.type === "step-started") done.delete(event.index);
    if (event.type === "step-finished" && event.state === "done") done.add(event.index);
  }
  return approved.filter((_, index) => !done.has(index));
}
