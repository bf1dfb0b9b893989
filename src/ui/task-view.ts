import type { Approver } from "../core/approver.ts";
import type { AgentEvent } from "../core/event.ts";

/** A task as the user meets it, with or without a terminal. */
export interface TaskView {
  approver: Approver;
  show(event: AgentEvent): void;
  /** Shows that the task is running, for as long as it does. */
  watch<Result>(running: Promise<Result>, signal: AbortSignal): Promise<Result>;
}
