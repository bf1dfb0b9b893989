import { createHash } from "node:crypto";
import { basename, resolve } from "node:path";
import type { FileChange, TextFile } from "../core/change.ts";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { stateOf } from "./contents.ts";
import { type Forbids, writesFor } from "./door.ts";
import { taskChanges } from "./journal/changes.ts";
import { type Listing, listFiles } from "./listing.ts";
import { locate } from "./locate.ts";
import { entryAt, resolveEntry, resolvePath } from "./paths.ts";
import { readText } from "./read-text.ts";
import { RunningTask } from "./running-task.ts";
import { textOf } from "./text.ts";
import { Touched } from "./touched.ts";
import { carryOut, type LeftFile, planUndo } from "./undo.ts";
import { type RunKind, stampOf } from "./watch/snapshot.ts";
import { inverseOf, type Write } from "./write-files.ts";

/** The project's files, as a task may read and change them. Every write goes through `apply`. */
export class Workspace {
  readonly root: string;
  /** Whether the last listing stopped at its limit. */
  truncated = false;
  private listing?: Promise<Listing>;
  /** The text of each file as the model last saw it. */
  private readonly seen = new Map<string, string>();
  private readonly touchedFiles: Touched;
  private task: RunningTask;

  constructor(
    private readonly project: Project,
    private readonly options: { forbids?: Forbids } = {},
  ) {
    this.root = project.root;
    this.touchedFiles = new Touched(project);
    this.task = new RunningTask(project, this.touchedFiles, "", "");
  }

  async files(): Promise<string[]> {
    this.listing ??= listFiles(this.project);
    const { paths, truncated } = await this.listing;
    this.truncated = truncated;
    return paths;
  }

  /** For a change to the tree that is not the task's to take back, such as a switch of branch. */
  forgetListing(): void {
    this.listing = undefined;
  }

  /** Differs whenever a listed file has been written, added or removed. */
  async fingerprint(): Promise<string> {
    const hash = createHash("sha256");
    for (const path of await this.files()) hash.update(`${path}\0${stampOf(entryAt(resolve(this.root, path)))}\0`);
    return hash.digest("hex");
  }

  resolve(path: string): string {
    return resolvePath(this.root, path);
  }

  exists(path: string): boolean {
    return entryAt(resolve(this.root, this.resolve(path))) !== undefined;
  }

  isFolder(path: string): boolean {
    return entryAt(resolve(this.root, this.resolve(path)))?.isDirectory() ?? false;
  }

  async locate(path: string): Promise<string> {
    return this.resolve(await this.locateEntry(path));
  }

  /** As `locate`, but a link stays the link. Deleting or moving one must not take the file that it leads to. */
  async locateEntry(path: string): Promise<string> {
    return resolveEntry(this.root, await locate(this.project, path, () => this.files()));
  }

  read(path: string): Promise<TextFile> {
    return readText(this.root, path);
  }

  markSeen({ path, text }: TextFile): void {
    this.seen.set(path, text);
  }

  async readForEdit(path: string): Promise<TextFile> {
    const file = await this.read(path);
    if ((this.seen.get(file.path) ?? file.text) !== file.text) {
      throw new Refusal(`${file.path} has changed since you last saw it. Read it again before you change it.`);
    }
    return file;
  }

  /** The write door: lands all of the changes or none. */
  async apply(changes: FileChange[]): Promise<{ revert(): Promise<void> }> {
    const writes = writesFor(this.project, changes, (path) => this.options.forbids?.(path));
    await this.task.write(writes, new Map(changes.map(({ path, from }) => [path, from])));
    this.noteWritten(writes);
    return {
      revert: async () => {
        await this.task.write(writes.map(inverseOf));
        this.noteWritten(writes.map(inverseOf));
      },
    };
  }

  /** Journals what a command or a check does to files. */
  watch<T>(run: () => Promise<T>, kind: RunKind = "command"): Promise<T> {
    return this.task.watch(run, kind).finally(() => {
      this.listing = undefined;
    });
  }

  /** Something that undo will have to name, such as "The commit 1a2b3c4." */
  noteIrreversible(what: string): void {
    const { irreversible } = this.task.log.record;
    if (!irreversible.includes(what)) irreversible.push(what);
  }

  beginTask(id: string, title: string): void {
    this.task.log.markEnded();
    this.task = new RunningTask(this.project, this.touchedFiles, id, title);
    this.listing = undefined;
  }

  endTask(): Promise<void> {
    return this.task.end();
  }

  /** This task's net changes, by edits and by commands. */
  async changes(): Promise<FileChange[]> {
    return taskChanges(this.task.log);
  }

  /** Takes back the running task, in a way that redo can reverse. Returns the files that had to stay as they are. */
  async undoTask(): Promise<LeftFile[]> {
    const { log } = this.task;
    await this.task.end();
    if (log.isEmpty) return [];
    const plan = planUndo(this.root, log, "undo");
    await carryOut(this.project, plan);
    this.noteWritten(plan.writes);
    const steps = plan.writes.map(({ path, before, after }) => ({
      path,
      before: stateOf(before),
      after: stateOf(after),
    }));
    this.touchedFiles.add(steps, new Set(steps.map(({ path }) => path)));
    this.beginTask("", log.record.title);
    return plan.left;
  }

  /** All that this workspace has changed. `wasDirty` files also hold uncommitted work of the user's. */
  touched(): { path: string; wasDirty: boolean }[] {
    return this.touchedFiles.list();
  }

  private noteWritten(writes: Write[]): void {
    for (const { path, before, after } of writes) {
      if (!before || !after || basename(path).endsWith("ignore")) this.listing = undefined;
      // A rename also edits files that the model has not read again. What it saw of those stays out of date.
      const current = !before || !this.seen.has(path) || this.seen.get(path) === textOf(before.bytes);
      if (!after) this.seen.delete(path);
      else if (current) this.seen.set(path, textOf(after.bytes) ?? "");
    }
  }
}
