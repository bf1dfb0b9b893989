import type { Job, Jobs } from "../core/assistant.ts";
import type { Launch } from "./launch.ts";

/** The commands that were left running, under the ids j1, j2 and so on. */
export class JobList implements Jobs {
  private readonly jobs = new Map<string, { command: string; launch: Launch }>();

  add(command: string, launch: Launch): string {
    const id = `j${this.jobs.size + 1}`;
    this.jobs.set(id, { command, launch });
    return id;
  }

  list(): Job[] {
    return [...this.jobs].map(([id, { command, launch }]) => ({ id, command, running: launch.running }));
  }

  output(id: string): string | undefined {
    return this.jobs.get(id)?.launch.output();
  }

  async stop(id: string): Promise<void> {
    await this.jobs.get(id)?.launch.stop();
  }
}
