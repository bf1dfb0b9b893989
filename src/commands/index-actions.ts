import { readProjectState, updateProjectState } from "../config/project-state.ts";
import { Failure, messageOf, UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import { isNone } from "../core/settings.ts";
import { type EmbeddingProgress, embedIndex } from "../index/embed-index.ts";
import { ProjectIndex } from "../index/project-index.ts";
import { type Embedder, openEmbedderOn } from "../models/embedder.ts";
import { embeddingServer } from "../models/servers.ts";
import { counted, fewOnOneLine } from "../ui/text.ts";
import { Workspace } from "../workspace/workspace.ts";
import { currentSettings } from "./current-settings.ts";
import type { Host } from "./host.ts";

const mostNamed = 5;

export async function buildIndex(host: Host, rebuild: boolean): Promise<void> {
  const { project, terminal, signal } = host;
  const index = new ProjectIndex(project, new Workspace(project));
  if (rebuild && index.exists()) await index.clear(signal);

  const progress = terminal.progress("Indexing names and words");
  const onProgress = (done: number, total: number) => progress.update("Indexing names and words", done / total);
  const changed = await index.fresh({ signal, onProgress }, async (changed) => changed).finally(() => progress.stop());
  if (!readProjectState(project).index) await updateProjectState(project, () => ({ index: true }));
  terminal.print(`${describeWords(index)} ${changed > 0 ? `Read ${counted(changed, "file")}.` : "Nothing changed."}`);
  if (changed > 0) noteSkipped(host, index);

  if (isNone(currentSettings(host).embedding_model)) return;
  const embedder = await openEmbedder(host).catch((error) => {
    if (!(error instanceof UsageError)) throw error;
    terminal.print(printable(`Search works by names and words, but not yet by meaning: ${error.message}`));
  });
  if (embedder) await embed(host, index, embedder);
}

async function openEmbedder(host: Host): Promise<Embedder> {
  const settings = currentSettings(host);
  return openEmbedderOn(embeddingServer(host.server, settings), settings.embedding_model, host.signal);
}

async function embed({ terminal, signal }: Host, index: ProjectIndex, embedder: Embedder): Promise<void> {
  const progress = terminal.progress(`Embedding with ${embedder.name}`);
  // Embedding may be under way already, behind the prompt or in another process. Until this one's turn, show that.
  const watching = setInterval(() => progress.update("Embedding", index.vectors.record()?.share), 1000);
  const onProgress = (now: EmbeddingProgress) => {
    clearInterval(watching);
    progress.update(describeProgress(now), now.done / now.total);
  };
  try {
    const { embedded, refused } = await embedIndex(index, embedder, signal, onProgress).finally(() => {
      clearInterval(watching);
      progress.stop();
    });
    terminal.print(printable(`Embedded ${counted(embedded, "new chunk")} with ${embedder.name}.`));
    if (refused.length > 0)
      terminal.note(`Refused by the embedder, so found by words only: ${fewOnOneLine(refused, mostNamed)}`);
  } catch (error) {
    const resume = "What is done is kept, and `freeai index` goes on from there.";
    if (signal.aborted) terminal.note(`Stopped. ${resume}`);
    throw new Failure(`Embedding with ${embedder.name} failed: ${messageOf(error)}\n${resume}`);
  }
}

export async function showIndexStatus(host: Host): Promise<void> {
  const { project, terminal, signal } = host;
  const index = new ProjectIndex(project, new Workspace(project));
  if (!index.words.manifest()) return terminal.print("This project is not indexed. To build an index: freeai index");

  const changed = index.words.differences(await index.stamps()).size;
  terminal.print(
    `${describeWords(index)} ${changed > 0 ? `${counted(changed, "file")} changed since.` : "Up to date."}`,
  );
  const [live, stored] = await index
    .locked(signal, async () => [await index.words.keys(), await index.vectors.keys()] as const)
    .catch((error) => {
      if (error instanceof UsageError || signal.aborted) throw error;
      throw new Failure("The index is damaged. The next search or `freeai index` builds it again.");
    });
  const left = [...live].filter((key) => !stored.has(key)).length;
  const vectors = index.vectors.record();
  const time = vectors && left > 0 ? `, ${timeLeft(left / vectors.perSecond)}` : "";
  const model = vectors?.model ?? currentSettings(host).embedding_model;
  if (isNone(currentSettings(host).embedding_model)) terminal.print("Embedding is off.");
  else terminal.print(printable(`Embedded: ${live.size - left} of ${live.size} with ${model}${time}.`));
  terminal.print(printable(`Kept in ${index.folder}`));
  noteSkipped(host, index);
}

function describeWords(index: ProjectIndex): string {
  const { stamps = {}, skipped = [], chunks = 0 } = index.words.manifest() ?? {};
  return `Indexed: ${counted(Object.keys(stamps).length - skipped.length, "file")}, ${counted(chunks, "chunk")}.`;
}

function noteSkipped({ terminal }: Host, index: ProjectIndex): void {
  const { skipped = [] } = index.words.manifest() ?? {};
  if (skipped.length > 0)
    terminal.note(`Skipped as binary, minified or too large: ${fewOnOneLine(skipped, mostNamed)}`);
}

function describeProgress({ done, total, secondsLeft, paused }: EmbeddingProgress): string {
  const rest = paused ? ", waiting for a task to end" : secondsLeft === undefined ? "" : `, ${timeLeft(secondsLeft)}`;
  return `Embedding ${done} of ${total}${rest}`;
}

function timeLeft(seconds: number): string {
  if (seconds >= 5400) return `about ${(seconds / 3600).toFixed(1)} h left`;
  return seconds >= 90 ? `about ${Math.round(seconds / 60)} min left` : `about ${Math.ceil(seconds)} s left`;
}
