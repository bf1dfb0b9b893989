import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Project } from "../core/project.ts";
import { currentContents, sameState, stateOf } from "./contents.ts";
import {
  closeLog,
  journalError,
  mendTorn,
  newTaskLog,
  pruneJournal,
  settle,
  withJournalLock,
} from "./journal/journal.ts";
import { type Step, withSteps } from "./journal/steps.ts";
import type { TaskLog } from "./journal/task-log.ts";
import { foldersOf } from "./paths.ts";
import type { Touched } from "./touched.ts";
import { isBornSince, type RunKind } from "./watch/snapshot.ts";
import { watchCommand } from "./watch/watch.ts";
import { missingFolders, type Write, writeFiles } from "./write-files.ts";

/** Journals one task's writes and commands as they happen. */
export class RunningTask {
  readonly log: TaskLog;
  /** A millisecond on, because file times are finer than this clock. */
  private readonly started = Date.now() + 1;

  constructor(
    private readonly project: Project,
    private readonly touched: Touched,
    id: string,
    title: string,
  ) {
    this.log = newTaskLog(project, id, title);
  }

  /** The old bytes are safe in the journal before any file changes. `origins` says where moved files come from. */
  async write(writes: Write[], origins = new Map<string, string | undefined>()): Promise<void> {
    if (writes.length === 0) return;
    const { project, log } = this;
    const steps = writes.map(({ path, before, after }): Step => {
      const from = origins.get(path);
      return { path, before: stateOf(before), after: stateOf(after), ...(from && { from }) };
    });
    const dirty = await this.touched.dirtyAmong(steps);
    await withJournalLock(project, async () => {
      try {
        await log.markRunning();
        for (const { before, after } of writes) for (const version of [before, after]) await log.keep(version);
        const folders = new Set([...log.record.folders, ...this.foldersMadeFor(writes)]);
        Object.assign(log.record, { pending: steps, folders: [...folders], time: Date.now() });
        await log.save();
        await writeFiles(project.root, writes);
        Object.assign(log.record, { pending: [], steps: withSteps(log.record.steps, steps) });
      } catch (error) {
        mendTorn(project, log, log.record.pending);
        // Only what could not be rolled back stays on record.
        log.record.pending = log.record.pending.filter(({ path, after }) =>
          sameState(currentContents(project.root, path), after),
        );
        settle(project, log);
        throw error;
      }
    });
    this.touched.add(steps, dirty);
  }

  async watch<T>(run: () => Promise<T>, kind: RunKind): Promise<T> {
    const { project, log } = this;
    const finish = await withJournalLock(project, () => log.markRunning())
      .then(() => watchCommand(project, log, kind))
      .catch((error) => Promise.reject(journalError(project, error)));
    try {
      return await run();
    } finally {
      const { steps, dirty } = await finish();
      this.touched.add(steps, dirty);
    }
  }

  async end(): Promise<void> {
    const { project, log } = this;
    if (log.isEmpty && !existsSync(log.folder)) return;
    try {
      await withJournalLock(project, async () => {
        await closeLog(project, log);
        await pruneJournal(project);
      });
    } finally {
      log.markEnded();
    }
  }

  /** Those that are missing, and those that a command of this task has just made. */
  private foldersMadeFor(writes: Write[]): string[] {
    const { root } = this.project;
    const young = writes
      .flatMap(({ path }) => foldersOf(path))
      .filter((folder) => isBornSince(resolve(root, folder), this.started));
    return [...missingFolders(root, writes), ...young];
  }
}
