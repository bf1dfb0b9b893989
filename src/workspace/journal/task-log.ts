import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { uptime } from "node:os";
import { join } from "node:path";
import { onceFree } from "../../config/windows.ts";
import { hasCode, UsageError } from "../../core/errors.ts";
import { type Contents, contentsOf, type FileState } from "../contents.ts";
import type { Step } from "./steps.ts";

const version = 1;

export interface TaskRecord {
  title: string;
  /** `partly` is an undo or redo that was cut short. */
  state: "done" | "partly" | "undone";
  /** When the state or the files last changed, which orders undo and redo. */
  time: number;
  steps: Step[];
  /** Written down before they are tried, so they may or may not have landed. */
  pending: Step[];
  /** Folders that the task made. */
  folders: string[];
  /** What it did that cannot be taken back. */
  irreversible: string[];
  /** The hashes of versions that undo does not restore, but tells the user where to find. */
  spares: string[];
}

/** One task's folder in the journal: its record, and a copy of each version of a file that the record names. */
export class TaskLog {
  constructor(
    readonly folder: string,
    readonly record: TaskRecord,
  ) {}

  static fresh(folder: string, title: string): TaskLog {
    const record = { title, time: Date.now(), steps: [], pending: [], folders: [], irreversible: [], spares: [] };
    return new TaskLog(folder, { ...record, state: "done" });
  }

  /** Undefined for a task that was killed before it recorded anything, or whose record is damaged. */
  static load(folder: string): TaskLog | undefined {
    const file = join(folder, "task.json");
    if (!existsSync(file)) return undefined;
    let stored: TaskRecord & { version: number };
    try {
      stored = JSON.parse(readFileSync(file, "utf8"));
      if (!stored.version) throw new SyntaxError();
    } catch {
      const log = TaskLog.fresh(folder, "A task whose record is damaged");
      log.record.time = statSync(file).mtimeMs;
      log.record.irreversible.push(`Anything that it changed, as ${file} cannot be read.`);
      return log;
    }
    if (stored.version > version) throw new UsageError(`${file} was written by a newer freeai. Upgrade freeai.`);
    return new TaskLog(folder, { ...TaskLog.fresh(folder, "").record, ...stored });
  }

  get isEmpty(): boolean {
    return this.record.steps.length === 0 && this.record.irreversible.length === 0;
  }

  async save(): Promise<void> {
    await this.put("task.json", JSON.stringify({ version, ...this.record }));
  }

  /** Claims the task for this process. A file of its own, because removing one works on a full disk too. */
  async markRunning(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    if (!existsSync(this.marker)) await writeFile(this.marker, String(process.pid));
  }

  markEnded(): void {
    rmSync(this.marker, { force: true });
  }

  get hasEnded(): boolean {
    return !existsSync(this.marker);
  }

  /** The process that is still running this task, if any. */
  get runner(): number | undefined {
    try {
      const pid = Number(readFileSync(this.marker, "utf8"));
      // After a restart the same id belongs to some other process.
      const sinceBoot = statSync(this.marker).mtimeMs > Date.now() - uptime() * 1000;
      return pid > 0 && sinceBoot && process.kill(pid, 0) ? pid : undefined;
    } catch {
      return undefined;
    }
  }

  /** `durable` waits for the disk, which matters when the original is about to be overwritten. */
  async keep(contents: Contents | null, { durable = true } = {}): Promise<void> {
    if (!contents) return;
    if (durable || !existsSync(this.copyOf(contents))) await this.put(contents.hash, contents.bytes, durable);
  }

  /** Undefined if the copy is missing or damaged. */
  kept(state: FileState | null): Contents | null | undefined {
    if (!state) return null;
    try {
      const contents = contentsOf(readFileSync(this.copyOf(state)), state);
      return contents.hash === state.hash ? contents : undefined;
    } catch (error) {
      if (hasCode(error, "ENOENT")) return undefined;
      throw error;
    }
  }

  copyOf(state: FileState): string {
    return join(this.folder, state.hash);
  }

  dropUnusedCopies(): void {
    const { steps, spares } = this.record;
    const used = new Set([...spares, ...steps.flatMap(({ before, after }) => [before?.hash, after?.hash])]);
    for (const name of readdirSync(this.folder)) {
      const file = join(this.folder, name);
      if (!used.has(name) && name !== "task.json" && file !== this.marker) rmSync(file, { recursive: true });
    }
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Writes a file of this folder whole or not at all. */
  async put(name: string, data: string | Buffer, durable = true): Promise<void> {
    const partial = join(this.folder, `${name}.partial`);
    const file = await open(partial, "w", 0o600);
    try {
      await file.writeFile(data);
      if (durable) await file.sync();
    } catch (error) {
      await rm(partial);
      throw error;
    } finally {
      await file.close();
    }
    await onceFree(() => rename(partial, join(this.folder, name)));
  }

  private get marker(): string {
    return join(this.folder, "running");
  }
}
