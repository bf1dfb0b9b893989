import type { Effect } from "./effect.ts";
import type { Plan } from "./plan.ts";

/** Nobody was there to ask: there is no terminal. */
export type Unanswered = { answer: "unanswered" };

export type PlanAnswer =
  | { answer: "yes" | "no" }
  /** The user rewrote the numbered lines. */
  | { answer: "edit"; text: string }
  | { answer: "revise"; comment: string }
  | Unanswered;

export interface PermissionQuestion {
  /** Asked about together. The diffs of writes are shown with the question. */
  effects: Effect[];
  /** One line, such as "Delete src/old.ts?". */
  question: string;
  warning?: string;
  /** What a standing yes would cover, such as "edits in this project". Absent when only this once may be allowed. */
  standing?: string;
  /** What to pass to `freeai run` to allow it, such as "--yes" or "--allow network". */
  flag: string;
}

export type PermissionAnswer =
  { answer: "yes" | "session" | "always" } | { answer: "no"; comment?: string } | Unanswered;

/** The user, as the agent sees them. Ctrl+C at a question is a no. */
export interface Approver {
  reviewPlan(plan: Plan, signal: AbortSignal): Promise<PlanAnswer>;
  permit(question: PermissionQuestion, signal: AbortSignal): Promise<PermissionAnswer>;
  /** Undefined when nobody can answer. */
  confirm(question: string, signal: AbortSignal): Promise<boolean | undefined>;
  /** Undefined when nobody can answer, or the user has nothing to say. */
  ask(question: string, signal: AbortSignal): Promise<string | undefined>;
}
