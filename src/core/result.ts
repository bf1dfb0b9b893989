import type { Usage } from "./model.ts";

export type Status = "done" | "answered" | "planned" | "declined" | "failed" | "needs-approval" | "interrupted";

/** The strongest thing that was shown about a change, weakest first. Only the last counts as checked. */
export type Evidence = "nothing" | "parses" | "compiles" | "existing-tests-pass" | "test-of-change-passes";

export interface TaskResult {
  status: Status;
  verdict: "checked" | "not-checked" | "failed";
  evidence: Evidence;
  changedFiles: string[];
  /** Markdown: the answer to a question, or a report made from the real diff and exit codes. */
  text: string;
  usage: Usage;
}

export const exitCodes: Record<Status, number> = {
  done: 0,
  answered: 0,
  planned: 0,
  declined: 1,
  failed: 1,
  "needs-approval": 3,
  interrupted: 130,
};
