import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { UsageError } from "../core/errors.ts";
import type { AgentEvent } from "../core/event.ts";
import type { Project } from "../core/project.ts";
import { newestEntries } from "./log.ts";

export interface SavedTask {
  task: string;
  model: string;
  time: number;
  /** In order, after the `task` event. */
  events: AgentEvent[];
}

export interface SessionSummary {
  id: string;
  /** When it was last written to. */
  time: number;
  /** Its latest task. */
  task: string;
}

const extension = ".jsonl";
const folderOf = (project: Project) => join(project.data, "sessions");

export const sessionFile = (project: Project, id: string) => join(folderOf(project), id + extension);

/** Newest first. Two instances may share a session, so events are told apart by their task's id. */
export function* savedTasks(project: Project, id: string): Generator<SavedTask> {
  const later = new Map<string, AgentEvent[]>();
  for (const event of newestEntries<AgentEvent>(sessionFile(project, id))) {
    const events = later.get(event.taskId) ?? [];
    if (event.type === "task") {
      later.delete(event.taskId);
      yield { task: event.task, model: event.model, time: event.time, events: events.reverse() };
    } else {
      events.push(event);
      later.set(event.taskId, events);
    }
  }
}

/** Newest first. */
export function listSessions(project: Project, limit = Number.POSITIVE_INFINITY): SessionSummary[] {
  return sessionIds(project)
    .map((id) => ({ id, time: statSync(sessionFile(project, id)).mtimeMs }))
    .sort((a, b) => b.time - a.time)
    .slice(0, limit)
    .map(({ id, time }) => {
      const [latest] = savedTasks(project, id);
      return { id, time, task: latest?.task ?? "" };
    });
}

/** The whole id, from any start of it that is unique. */
export function findSession(project: Project, start: string): string {
  const [id, other] = sessionIds(project).filter((id) => start && id.startsWith(start.toLowerCase()));
  if (id && !other) return id;
  const cause = id ? `Several sessions start with "${start}".` : `This project has no session "${start}".`;
  throw new UsageError(`${cause} See: freeai session list`);
}

/** False if there was none. */
export function eraseSession(project: Project, id: string): boolean {
  const existed = existsSync(sessionFile(project, id));
  rmSync(sessionFile(project, id), { force: true });
  return existed;
}

export function eraseSessions(project: Project): void {
  rmSync(folderOf(project), { recursive: true, force: true });
}

function sessionIds(project: Project): string[] {
  const names = existsSync(folderOf(project)) ? readdirSync(folderOf(project)) : [];
  return names.filter((name) => name.endsWith(extension)).map((name) => basename(name, extension));
}
