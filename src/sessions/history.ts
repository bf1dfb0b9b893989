import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AgentEvent } from "../core/event.ts";
import type { Project } from "../core/project.ts";
import type { TaskResult } from "../core/result.ts";
import { appendEntry, newestEntries } from "./log.ts";

export interface TaskRecord {
  taskId: string;
  session: string;
  root: string;
  task: string;
  model: string;
  /** When it started, in milliseconds since the epoch. */
  time: number;
  /** Absent if freeai was killed during the task, or is still at it. */
  result?: TaskResult & { ms: number };
}

/** A task is two lines, so that one which never ends still leaves a trace. */
type Entry = { taskId: string; session: string; time: number } & (
  | { root: string; task: string; model: string }
  | { result: TaskResult }
);

const keptCharacters = 2000;
const fileIn = (data: string) => join(data, "history.jsonl");

export function addToHistory(project: Project, session: string, event: AgentEvent): void {
  const add = (entry: Entry) => appendEntry(fileIn(project.data), entry);
  if (event.type === "task") {
    const { taskId, time, task, model } = event;
    add({ taskId, session, time, root: project.root, task: task.slice(0, keptCharacters), model });
  } else if (event.type === "result") {
    const { type, taskId, time, ...result } = event;
    add({ taskId, session, time, result: { ...result, text: result.text.slice(0, keptCharacters) } });
  }
}

/** This project's tasks, newest first. */
export function pastTasks(project: Project): TaskRecord[] {
  return readHistory(project.data);
}

/** The tasks of every project in the same home, newest first. */
export function pastTasksEverywhere(project: Project): TaskRecord[] {
  const projects = dirname(project.data);
  const names = existsSync(projects) ? readdirSync(projects) : [];
  return names.flatMap((name) => readHistory(join(projects, name))).sort((a, b) => b.time - a.time);
}

export function lastSessionId(project: Project): string | undefined {
  const [newest] = newestEntries<Entry>(fileIn(project.data));
  return newest?.session;
}

export function eraseHistory(project: Project): void {
  rmSync(fileIn(project.data), { force: true });
}

function readHistory(data: string): TaskRecord[] {
  const endings = new Map<string, { time: number; result: TaskResult }>();
  const tasks: TaskRecord[] = [];
  for (const entry of newestEntries<Entry>(fileIn(data))) {
    const key = `${entry.session} ${entry.taskId}`;
    const ending = endings.get(key);
    endings.delete(key);
    if ("result" in entry) endings.set(key, entry);
    else tasks.push({ ...entry, result: ending && { ...ending.result, ms: ending.time - entry.time } });
  }
  return tasks;
}
