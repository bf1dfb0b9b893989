import { setTimeout as sleep } from "node:timers/promises";
import type { Blocked } from "./blocked.ts";
import type { ProcessTree } from "./process-tree.ts";

export interface Outcome {
  /** Null if it was stopped, or is still running. */
  code: number | null;
  /** Bounded, printable, and with secrets masked. */
  output: string;
  timedOut: boolean;
  /** The sandbox caused the failure. */
  blocked?: Blocked;
}

interface Handling {
  redact(output: string): string;
  blockedBy(output: string): Blocked | undefined;
  cleanUp(): Promise<void>;
}

const pollMs = 100;
const quietMs = 1500;
const maxStartMs = 10_000;

/** A command that has been started. Its output is only ever seen with secrets masked. */
export class Launch {
  private readonly ended: Promise<void>;

  constructor(
    private readonly tree: ProcessTree,
    private readonly handling: Handling,
  ) {
    this.ended = tree.ended.then(handling.cleanUp);
  }

  get running(): boolean {
    return this.tree.running;
  }

  output(): string {
    return this.handling.redact(this.tree.output.toString());
  }

  async stop(): Promise<void> {
    await this.tree.stop();
    await this.ended;
  }

  async outcome(): Promise<Outcome> {
    const code = await this.tree.ended;
    const output = this.output();
    return { code, output, timedOut: false, blocked: code === 0 ? undefined : this.handling.blockedBy(output) };
  }

  /** If `signal` aborts, stops the command and rejects. */
  async endsWithin(ms: number, signal: AbortSignal): Promise<boolean> {
    const timer = new AbortController();
    const cancel = () => timer.abort();
    signal.addEventListener("abort", cancel);
    const waited = sleep(signal.aborted ? 0 : ms, false, { signal: timer.signal }).catch(() => false);
    const ended = await Promise.race([this.ended.then(() => true), waited]);
    cancel();
    signal.removeEventListener("abort", cancel);
    if (signal.aborted) await this.stop();
    signal.throwIfAborted();
    return ended;
  }

  /** Waits for a server to print its greeting and fall quiet. */
  async endsWhileStarting(signal: AbortSignal): Promise<boolean> {
    for (let waited = 0, quiet = 0; waited < maxStartMs && quiet < quietMs; waited += pollMs) {
      const seen = this.tree.output.length;
      if (await this.endsWithin(pollMs, signal)) return true;
      quiet = seen === this.tree.output.length ? quiet + pollMs : 0;
    }
    return false;
  }
}
