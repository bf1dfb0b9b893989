import type { Run } from "./checker.ts";

/**
 * The checks that have passed in this conversation, so that the next task need not run them again before it starts.
 * A failure is never kept: its cure may lie outside the project's files, and the task would get the credit.
 */
export class PassedChecks {
  private readonly passes = new Map<string, { fingerprint: string; run: Run }>();

  note(key: string, fingerprint: string, run: Run): void {
    if (run.passed) this.passes.set(key, { fingerprint, run: { ...run, output: "" } });
    else this.passes.delete(key);
  }

  /** The last run of a check, if it passed on files with this fingerprint. */
  find(key: string, fingerprint: string): Run | undefined {
    const pass = this.passes.get(key);
    return pass?.fingerprint === fingerprint ? pass.run : undefined;
  }
}
