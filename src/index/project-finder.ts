import { Busy, type Release, tryLock } from "../config/lock.ts";
import { readProjectState, updateProjectState } from "../config/project-state.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import type { Finder, Hit } from "../core/finder.ts";
import type { Project } from "../core/project.ts";
import { isNone, type Settings } from "../core/settings.ts";
import { openEmbedderOn } from "../models/embedder.ts";
import { embeddingServer } from "../models/servers.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { embedIndex } from "./embed-index.ts";
import { plainFinder } from "./plain-finder.ts";
import { ProjectIndex } from "./project-index.ts";
import { statPlainFile } from "./searchable.ts";
import { taskLock } from "./task-lock.ts";

interface ProjectFinderOptions {
  project: Project;
  workspace: Workspace;
  server: string;
  settings(): Settings;
  /** Undefined when nobody can answer: nothing is built, and nothing remembered. */
  confirm(question: string, signal: AbortSignal): Promise<boolean | undefined>;
  notify(text: string): void;
}

const nearlyEmpty = { files: 5, bytes: 20_000 };
/** How long to wait for another process's turn with the index, and for the embedder to load and answer. */
const patienceMs = { index: 3000, embedder: 15_000 };

/** Search through the index where the user wants one and it works, and without it otherwise. No fault stops a task. */
export class ProjectFinder implements Finder {
  private readonly index: ProjectIndex;
  private readonly plain: Finder;
  private readonly told = new Set<string>();
  private unusable = false;
  private embedding?: { stop: AbortController; stopped: Promise<unknown> };
  /** Met between tasks, and kept for the next one so that nothing is printed over the prompt. */
  private embeddingNews?: string;
  private endTask?: Release;

  constructor(private readonly options: ProjectFinderOptions) {
    this.index = new ProjectIndex(options.project, options.workspace);
    this.plain = plainFinder(options.project, options.workspace);
  }

  async find(query: string, options: Parameters<Finder["find"]>[1]): Promise<Hit[]> {
    const hits = await this.withIndex(options.signal, async () => {
      const vector = await this.vectorOf(query, options.signal);
      return this.index.search(query, { ...options, vector, patienceMs: patienceMs.index });
    });
    return hits ?? this.plain.find(query, options);
  }

  /** Call after the workspace has begun the task, so that its list of files is fresh. */
  async beforeTask(signal: AbortSignal): Promise<void> {
    await this.stopEmbedding();
    // The lock only pauses embedding, so a home that cannot hold it is no reason to stop.
    this.endTask ??= await tryLock(taskLock(this.options.project.home)).catch(() => undefined);
    if (this.embeddingNews) this.tell(this.embeddingNews);
    await this.offerIndex(signal);
    await this.withIndex(signal, async () => {
      const isFirst = !this.index.words.manifest();
      if (isFirst) this.options.notify("Indexing names and words.");
      await this.index.fresh({ signal, patienceMs: patienceMs.index }, async () => {});
      if (isFirst && this.embeds())
        this.options.notify("Indexed. Embedding follows between tasks; `freeai index` does it all at once.");
    });
  }

  afterTask(): void {
    if (this.embedding) return;
    const stop = new AbortController();
    const stopped = this.embedBehind(stop.signal).catch((error) => {
      if (!stop.signal.aborted) this.embeddingNews = `The index is not embedded: ${messageOf(error)}`;
    });
    this.embedding = { stop, stopped };
  }

  async close(): Promise<void> {
    await this.stopEmbedding();
    await this.releaseTask();
  }

  private isWanted(): boolean {
    return !this.unusable && (readProjectState(this.options.project).index ?? this.index.exists());
  }

  private async offerIndex(signal: AbortSignal): Promise<void> {
    const { project, workspace, confirm } = this.options;
    if (this.unusable || this.index.exists() || readProjectState(project).index !== undefined) return;
    const paths = await this.index.paths().catch((error) => this.giveUp(error, signal));
    if (!paths) return;
    const bytes = () => paths.reduce((sum, path) => sum + (statPlainFile(workspace, path)?.size ?? 0), 0);
    if (paths.length < nearlyEmpty.files && bytes() < nearlyEmpty.bytes) return;
    const index = await confirm(`Build a search index of this project's ${paths.length} files?`, signal);
    signal.throwIfAborted();
    if (index !== undefined)
      await updateProjectState(project, () => ({ index })).catch((error) => this.giveUp(error, signal));
  }

  private async withIndex<T>(signal: AbortSignal, use: () => Promise<T>): Promise<T | undefined> {
    return this.isWanted() ? use().catch((error) => this.giveUp(error, signal)) : undefined;
  }

  private giveUp(error: unknown, signal: AbortSignal): undefined {
    signal.throwIfAborted();
    if (error instanceof Busy) {
      this.tell("Another freeai is busy with the index. Searching without it meanwhile.");
    } else {
      this.unusable = true;
      const reason = error instanceof UsageError ? error.message : `The index failed: ${messageOf(error)}.`;
      this.tell(`${reason} Searching without an index.`);
    }
  }

  private async vectorOf(query: string, signal: AbortSignal): Promise<number[] | undefined> {
    const stored = this.index.vectors.record();
    if (!stored || !this.embeds()) return undefined;
    const timeUp = AbortSignal.timeout(patienceMs.embedder);
    const either = AbortSignal.any([signal, timeUp]);
    try {
      const embedder = await this.openEmbedder(either);
      if (embedder.identity === stored.identity) return await embedder.embedQuery(query, either);
      this.tell(`Searching by words alone until \`freeai index\` has embedded the project with ${embedder.name}.`);
    } catch (error) {
      signal.throwIfAborted();
      this.tell(
        `Searching by words alone: ${timeUp.aborted ? "the embedder is too slow to answer." : messageOf(error)}`,
      );
    }
    return undefined;
  }

  private async embedBehind(signal: AbortSignal): Promise<void> {
    await this.releaseTask();
    if (!this.isWanted() || !this.embeds()) return;
    const { refused } = await embedIndex(this.index, await this.openEmbedder(signal), signal);
    if (refused.length > 0) this.embeddingNews = "The embedder refused some text. `freeai index` names it.";
  }

  private embeds(): boolean {
    return !isNone(this.options.settings().embedding_model);
  }

  private openEmbedder(signal: AbortSignal) {
    const settings = this.options.settings();
    return openEmbedderOn(embeddingServer(this.options.server, settings), settings.embedding_model, signal);
  }

  private async stopEmbedding(): Promise<void> {
    this.embedding?.stop.abort();
    await this.embedding?.stopped;
    this.embedding = undefined;
  }

  private async releaseTask(): Promise<void> {
    const release = this.endTask;
    this.endTask = undefined;
    await release?.();
  }

  private tell(text: string): void {
    if (!this.told.has(text)) this.options.notify(text);
    this.told.add(text);
  }
}
