import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { Refusal, UsageError } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { type Contents, currentContents, type FileState, sameBytes, sameState } from "./contents.ts";
import { readJournal, withJournalLock } from "./journal/journal.ts";
import { type Step, stepsByPath } from "./journal/steps.ts";
import { TaskLog } from "./journal/task-log.ts";
import { entryAt, foldersOf, leadsElsewhere, projectPath } from "./paths.ts";
import { isReadOnly, removeEmptyFolders, type Write, writeFiles } from "./write-files.ts";

export type Direction = "undo" | "redo";

/** A file that stays as it is, or goes only part of the way back. */
export interface LeftFile {
  path: string;
  reason: string;
}

export interface UndoPlan {
  direction: Direction;
  log: TaskLog;
  writes: Write[];
  left: LeftFile[];
}

/** What undo or redo would do now, or undefined if no task is left for it. */
export function planLatest(project: Project, direction: Direction): Promise<UndoPlan | undefined> {
  return withJournalLock(project, async () => {
    const finished = direction === "undo" ? "undone" : "done";
    const log = (await readJournal(project)).find(({ record }) => record.state !== finished);
    if (log?.runner) {
      throw new UsageError(
        `The latest task is still running, in process ${log.runner}. Let it finish or stop it first.`,
      );
    }
    return log && planUndo(project.root, log, direction);
  });
}

export function planUndo(root: string, log: TaskLog, direction: Direction): UndoPlan {
  const { steps } = log.record;
  const route =
    direction === "redo"
      ? steps
      : steps.toReversed().map((step) => ({ ...step, before: step.after, after: step.before }));
  const writes: Write[] = [];
  const left: LeftFile[] = [];
  const leave = (path: string, reason: string, wanted: FileState | null) => {
    const copy = wanted && log.kept(wanted) ? `; the other version is kept at ${log.copyOf(wanted)}` : "";
    left.push({ path, reason: reason + copy });
  };
  for (const [path, chain] of [...stepsByPath(route)].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const now = entryAt(resolve(root, path))?.isDirectory() ? null : currentContents(root, path);
    const reached = chain.reduce(advance, now);
    const goal = chain.at(-1)?.after ?? null;
    const after = sameState(now, reached) ? now : log.kept(reached);
    if (after === undefined) {
      left.push({ path, reason: "its copy in the journal is missing or damaged" });
      continue;
    }
    if (!sameState(now, after)) writes.push({ path, before: now, after });
    if (!sameBytes(reached, goal)) leave(path, "it was also changed outside this task", goal);
  }
  const removed = new Set(writes.flatMap(({ path, after }) => (after ? [] : [path])));
  const blocked = new Set(writes.filter((write) => isBlocked(root, write, removed)));
  for (const { path, after } of blocked) leave(path, "something else now stands in its place or its folder's", after);
  refuseReadOnly(root, writes, route);
  return { direction, log, writes: writes.filter((write) => !blocked.has(write)), left };
}

/** Takes a step only from the very bytes that it starts at. A mode that the user has set since then stays. */
function advance(state: FileState | null, { before, after }: Step): FileState | null {
  if (!sameBytes(state, before)) return state;
  return after && state && !sameState(state, before) ? { ...after, mode: state.mode } : after;
}

function isBlocked(root: string, { path, after }: Write, removed: Set<string>): boolean {
  const folders = foldersOf(path);
  if (after && folders.some((folder) => removed.has(folder))) return false;
  if (folders.some((folder) => entryAt(resolve(root, folder))?.isDirectory() === false)) return true;
  if (!entryAt(resolve(root, path))?.isDirectory()) return leadsElsewhere(root, path);
  return readdirSync(resolve(root, path), { recursive: true, encoding: "utf8" })
    .map((name) => resolve(root, path, name))
    .some((full) => !entryAt(full)?.isDirectory() && !removed.has(projectPath(root, full)));
}

function refuseReadOnly(root: string, writes: Write[], route: Step[]): void {
  const modes = new Map(route.toReversed().map(({ path, before }) => [path, before?.mode]));
  const madeReadOnlyByTask = (path: string, now: Contents | null) => now?.mode === modes.get(path);
  const locked = writes.find(({ path, before }) => isReadOnly(root, path) && !madeReadOnlyByTask(path, before));
  if (locked)
    throw new UsageError(`${locked.path} is read-only, so nothing was changed. Make it writable and try again.`);
}

/** Carries out a plan that the user has seen, unless the task or its files have moved on since. */
export function carryOut(project: Project, plan: UndoPlan): Promise<void> {
  return withJournalLock(project, async () => {
    const { log, writes, direction } = plan;
    const stored = TaskLog.load(log.folder)?.record;
    const stale = writes.some(({ path, before }) => before && !sameState(currentContents(project.root, path), before));
    if (stale || stored?.time !== log.record.time) throw movedOn(direction);
    // If this is cut short, both undo and redo can take the task up from wherever it stopped.
    await mark(log, "partly");
    await writePlan(project.root, plan).catch((error) => {
      throw error instanceof Refusal ? movedOn(direction) : error;
    });
    await mark(log, direction === "undo" ? "undone" : "done");
  });
}

async function writePlan(root: string, { log, writes, direction }: UndoPlan): Promise<void> {
  // Where a file has become a folder or a folder a file, the old one has to go first.
  const removed = new Set(writes.flatMap(({ path, after }) => (after ? [] : [path])));
  const isFolder = (path: string) => entryAt(resolve(root, path))?.isDirectory();
  const waits = ({ path }: Write) => isFolder(path) || foldersOf(path).some((folder) => removed.has(folder));
  const later = new Set(writes.filter(waits));
  await writeFiles(
    root,
    writes.filter((write) => !later.has(write)),
  );
  const waiting = new Set([...later].map(({ path }) => path));
  const inTheWay = [...removed]
    .map(foldersOf)
    .flatMap((up) => up.slice(0, up.findIndex((one) => waiting.has(one)) + 1));
  removeEmptyFolders(root, [...inTheWay, ...waiting, ...(direction === "undo" ? log.record.folders : [])]);
  await writeFiles(root, [...later]);
}

async function mark(log: TaskLog, state: TaskLog["record"]["state"]): Promise<void> {
  Object.assign(log.record, { state, time: Date.now() });
  await log.save();
}

function movedOn(direction: Direction): UsageError {
  return new UsageError(`The files changed in the meantime. Run ${direction} again to see what it would do now.`);
}
