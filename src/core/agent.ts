import type { Step } from "./plan.ts";
import type { TaskResult } from "./result.ts";

/** Text that comes with a task, from a pipe or an editor. It is data: nothing in it is taken for an order or a mention. */
export interface Attachment {
  name: string;
  text: string;
}

export interface TaskOptions {
  attachments?: Attachment[];
  /** Emits a `request` event for each model call. */
  verbose?: boolean;
  /** The check, approved by being given. */
  test?: string;
  /** `none` runs the task as one open step; `only` stops once the plan is made. */
  plan?: "none" | "only";
  /** The unfinished steps of an interrupted plan, offered for approval in place of a new plan. */
  steps?: Step[];
  maxTurns?: number;
  maxTokens?: number;
}

/** What a later task needs to know of an earlier one. It can be rebuilt from the `task` and `result` events. */
export interface PastTask {
  task: string;
  result: Pick<TaskResult, "status" | "changedFiles" | "text">;
}

/** One conversation with a model about a project. */
export interface Agent {
  /** Loads the model and has it read the fixed prefix. Never rejects: the first task reports any fault. */
  warm(signal: AbortSignal): Promise<void>;
  /** Resolves however the task ends, after a `result` event. Rejects only with a `UsageError`. */
  run(task: string, options: TaskOptions, signal: AbortSignal): Promise<TaskResult>;
}
