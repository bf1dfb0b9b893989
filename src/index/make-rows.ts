import { existsSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import type { TextFile } from "../core/change.ts";
import { type Row, rowMaker } from "./rows.ts";

/** Only a build has this file. Run from the sources, the work stays on the main thread. */
const workerFile = new URL("row-worker.js", import.meta.url);
/** Each holds its own parsers, so more would cost more memory than a laptop with a model loaded can spare. */
const threadCount = 2;
const leastFilesForThreads = 200;
const filesAhead = 48;

/** The rows of each file in turn. Parsing is most of the cost of indexing, so many files are shared among threads. */
export async function* makeRows(files: AsyncIterable<TextFile>, count: number): AsyncGenerator<Row[]> {
  if (count < leastFilesForThreads || !existsSync(workerFile)) {
    const rowsOf = rowMaker();
    for await (const file of files) yield await rowsOf(file);
    return;
  }
  // Optimising the parsers takes more memory than the time that it saves is worth.
  setFlagsFromString("--liftoff-only");
  const threads = Array.from({ length: threadCount }, () => new RowThread());
  const ahead: Promise<Row[]>[] = [];
  try {
    for await (const file of files) {
      const idlest = threads.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
      if (ahead.push(idlest.rowsOf(file)) > filesAhead) yield* ahead.splice(0, 1);
    }
    yield* ahead;
  } finally {
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }
}

class RowThread {
  readonly worker = new Worker(workerFile, { resourceLimits: { maxYoungGenerationSizeMb: 8 } });
  readonly waiting: { resolve(rows: Row[]): void; reject(error: Error): void }[] = [];
  private failure?: Error;

  constructor() {
    this.worker.on("message", (rows: Row[]) => this.waiting.shift()?.resolve(rows));
    this.worker.on("error", (error) => {
      this.failure = error;
      for (const { reject } of this.waiting) reject(error);
    });
  }

  rowsOf(file: TextFile): Promise<Row[]> {
    const rows = new Promise<Row[]>((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.waiting.push({ resolve, reject });
      this.worker.postMessage(file);
    });
    // A failure is met when this file's turn comes.
    rows.catch(() => {});
    return rows;
  }
}
