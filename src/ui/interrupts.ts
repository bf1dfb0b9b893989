import { exitCodes } from "../core/result.ts";

/** How long work may take to stop before another Ctrl+C gives up on it and exits. */
const patienceMs = 4000;

/** Stops the work in hand, and only that, when the user asks. `ended` stops it too: freeai itself is ending. */
export class Interrupts {
  private work?: AbortController;
  private interruptedAt?: number;

  constructor(private readonly ended: AbortSignal) {
    ended.addEventListener("abort", () => this.work?.abort());
  }

  async during<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    this.work = new AbortController();
    if (this.ended.aborted) this.work.abort();
    try {
      return await work(this.work.signal);
    } finally {
      this.work = undefined;
      this.interruptedAt = undefined;
    }
  }

  interrupt(): void {
    if (!this.work) return;
    this.interruptedAt ??= Date.now();
    if (Date.now() - this.interruptedAt > patienceMs) process.exit(exitCodes.interrupted);
    this.work.abort();
  }
}
