import type { Agent, PastTask } from "./agent.ts";
import type { Approver } from "./approver.ts";
import type { AgentEvent } from "./event.ts";
import type { Project } from "./project.ts";
import type { Settings } from "./settings.ts";

export interface Job {
  id: string;
  command: string;
  running: boolean;
}

export interface Jobs {
  list(): Job[];
  output(id: string): string | undefined;
  stop(id: string): Promise<void>;
}

/** An MCP server that a front end brings: a program to talk to on standard input and output. */
export interface OfferedServer {
  name: string;
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface AssistantOptions {
  project: Project;
  server: string;
  settings: Settings;
  approver: Approver;
  listener(event: AgentEvent): void;
  /** `--yes` and `--allow`. */
  yes: boolean;
  allow: string[];
  past: PastTask[];
  mcpServers?: OfferedServer[];
}

/** An agent and all that lasts as long as freeai runs: what a front end holds. */
export interface Assistant extends Agent {
  readonly settings: Settings;
  readonly jobs: Jobs;
  /** Switches the model, level or another setting for this run. The conversation goes on. */
  change(settings: Partial<Settings>): void;
  /** Starts the conversation afresh. */
  forget(): void;
  /** The whole of an output that was shortened, by its id. */
  output(id: string): string | undefined;
  /** Ends every job. */
  close(): Promise<void>;
}
