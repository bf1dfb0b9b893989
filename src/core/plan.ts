/**
 * A typed step has made its first tool pick already. An open step leaves every pick to the model.
 * An empty `what` is all that the task asks.
 */
export type Step =
  | { action: "edit"; path: string; symbol?: string; what: string }
  | { action: "add"; path: string; symbol?: string; what: string }
  | { action: "write"; path: string; what: string }
  | { action: "delete"; path: string; symbol?: string }
  | { action: "rename"; path: string; symbol: string; to: string }
  | { action: "move"; path: string; symbol?: string; to: string }
  | { action: "shell"; command: string }
  | { action: "open"; what: string };

export interface Check {
  command: string;
  /** Relative to the project; empty for its root. */
  cwd: string;
  kind: "test" | "build";
  /** The user asked for this one, so it must pass even if it failed before the task. */
  required: boolean;
}

export interface Plan {
  steps: Step[];
  /** Every file that approving the plan lets freeai edit: the steps' own, and those a rename or move reaches. */
  files: string[];
  /** Narrowest first. */
  checks: Check[];
  /** The steps' commands that will be let out to the network. */
  network: string[];
}

export type StepState = "done" | "failed" | "skipped";

export function describeStep(step: Step): string {
  switch (step.action) {
    case "edit":
      return `Edit ${target(step)}${purpose(step)}`;
    case "add":
      return `Add ${step.symbol ? `${step.symbol} ` : ""}to ${step.path}${purpose(step)}`;
    case "write":
      return `Write ${step.path}${purpose(step)}`;
    case "delete":
      return `Delete ${target(step)}`;
    case "rename":
      return `Rename ${target(step)} to ${step.to}`;
    case "move":
      return `Move ${target(step)} to ${step.to}`;
    case "shell":
      return `Run ${step.command}`;
    case "open":
      return step.what;
  }
}

function target({ path, symbol }: { path: string; symbol?: string }): string {
  return symbol ? `${symbol} in ${path}` : path;
}

const purpose = ({ what }: { what: string }) => (what ? `: ${what}` : "");
