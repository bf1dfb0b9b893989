import type { Aim } from "../context/aim/aim.ts";
import type { Budget } from "../context/budget.ts";
import type { Conversation } from "../context/conversation.ts";
import type { Gathered } from "../context/gather.ts";
import type { Outputs } from "../context/headroom.ts";
import type { Mention } from "../context/mentions.ts";
import type { LevelLimits } from "../context/rulesets.ts";
import type { TaskOptions } from "../core/agent.ts";
import type { Approver } from "../core/approver.ts";
import type { Emit, Place } from "../core/event.ts";
import type { Finder } from "../core/finder.ts";
import type { Model } from "../core/model.ts";
import type { Plan } from "../core/plan.ts";
import type { Project } from "../core/project.ts";
import type { Status } from "../core/result.ts";
import type { ToolResult } from "../core/tool.ts";
import type { Gate } from "../permissions/gate.ts";
import type { Shell } from "../shell/shell.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Checker } from "./checker.ts";
import type { Dialogue } from "./dialogue.ts";
import type { Drafts } from "./writing/drafts.ts";

/** What the agent works with. All of it is chosen in wiring.ts. */
export interface Parts {
  project: Project;
  model: Model;
  workspace: Workspace;
  finder: Finder;
  shell: Shell;
  gate: Gate;
  outputs: Outputs;
  approver: Approver;
  /** `--yes`: nobody reads the plan, and nothing is asked that has a safe default. */
  yes: boolean;
  emit: Emit;
  /** The project rule that forbids writing there. */
  forbids(path: string): string | undefined;
}

/** One task under way. */
export interface Task extends Parts {
  /** The user's words, with any comment that they have added since. */
  request: string;
  readonly options: TaskOptions;
  readonly signal: AbortSignal;
  readonly budget: Budget;
  readonly level: LevelLimits;
  readonly conversation: Conversation;
  readonly dialogue: Dialogue;
  readonly checker: Checker;
  /** Paths that the user has let freeai read by mentioning them. */
  readonly mentions: Mention[];
  /** What the task before this one changed. */
  readonly recent: Place[];
  gathered: Gathered;
  /** For a small model whose plan was worked out from the request: the options that each step was chosen from. */
  aims?: Aim[];
  /** What a small model is shown of the check that failed before the task. */
  symptom?: string;
  readonly drafts: Drafts;
  /** What the model has read for itself, beyond what was gathered. */
  looked?: Place[];
  /** Set once approved. */
  plan?: Plan;
  /** The instruction that the model is now following. */
  instruction?: string;
  /** The result of each write so far, oldest first. */
  readonly landed: ToolResult[];
  /** What else it has done, a line each: commands and git actions that succeeded. */
  readonly deeds: string[];
  /** Steps that the model called done with no change of their own. */
  readonly idleSteps: string[];
}

/** Ends a task early. The message is the reason that the report gives. */
export class TaskStop extends Error {
  constructor(
    readonly status: Extract<Status, "failed" | "declined" | "needs-approval">,
    reason: string,
  ) {
    super(reason);
  }
}

export function scopeOf(task: Task, planning = false) {
  return {
    planning,
    plan: task.plan,
    mentioned: task.mentions.map(({ path }) => path),
    given: task.options.test ? [task.options.test] : [],
  };
}

/** The model got nowhere with what it was asked. */
export class GaveUp extends TaskStop {
  constructor(reason: string) {
    super("failed", reason);
  }
}
