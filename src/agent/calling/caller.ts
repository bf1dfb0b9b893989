import type { Message, ToolCall } from "../../core/message.ts";
import type { ToolCalling, ToolSpec } from "../../core/model.ts";
import type { Step } from "../../core/plan.ts";
import type { Tool } from "../../core/tool.ts";
import type { Task } from "../context.ts";
import type { Obstacle } from "../execute.ts";

/** A step that needs code from the model. */
export type CodeStep = Extract<Step, { action: "edit" | "add" | "write" }>;

export const needsCode = (step: Step): step is CodeStep => ["edit", "add", "write"].includes(step.action);

/** What the model does next. Nothing after this knows which way of calling produced it. */
export type Move =
  | { kind: "calls"; calls: ToolCall[] }
  | { kind: "words"; text: string }
  /** The reply was unusable, for the reason that the model is to be told. */
  | { kind: "problem"; text: string; by?: Obstacle };

export interface Turn {
  planning: boolean;
  /** A typed step has picked its tool and target already. */
  step?: CodeStep;
  /** Why an earlier try at the step was thrown away. */
  note?: string;
  draw: number;
  /** Takes the next spare of the last draft, and draws no new one. */
  fromSpares?: boolean;
}

/** One way of having a model call tools. It adds the model's replies to the conversation. */
export interface Caller {
  readonly way: ToolCalling;
  readonly tools: readonly Tool[];
  /** The same at the start of every request. */
  readonly prefix: readonly Message[];
  /** How to plan, where the prefix does not say. */
  readonly briefing?: string;
  readonly specs?: readonly ToolSpec[];
  /** What starts a step, if anything must be said before `next`. */
  instruct(task: Task, instruction: string, step?: CodeStep): string | undefined;
  next(task: Task, turn: Turn): Promise<Move>;
  /** After a call that is `final`, the next instruction follows, which may be answer enough. */
  resultMessage(call: ToolCall, output: string, final: boolean): Message | undefined;
}
