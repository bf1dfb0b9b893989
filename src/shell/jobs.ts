import type { Job, Jobs } from "../core/assistant.ts";

export interface Started {
  readonly running: boolean;
  readonly ended: Promise<unknown>;
  /** All that it has printed so far, with secrets masked. */
  output(): string;
  stop(): Promise<void>;
}

/** The commands that were left running, under the ids j1, j2 and so on. */
export class JobList implements Jobs {
  private readonly jobs = new Map<string, { command: string; started: Started }>();

  add(command: string, started: Started): string {
    const id = `j${this.jobs.size + 1}`;
    this.jobs.set(id, { command, started });
    return id;
  }

  list(): Job[] {
    return [...this.jobs].map(([id, { command, started }]) => ({ id, command, running: started.running }));
  }

  output(id: string): string | undefined {
    return this.jobs.get(id)?.started.output();
  }

  async stop(id: string): Promise<void> {
    await this.jobs.get(id)?.started.stop();
  }
}
