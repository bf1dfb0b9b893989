import type { FileChange } from "./change.ts";
import type { Message, ToolCall } from "./message.ts";
import type { ModelRequest, Usage } from "./model.ts";
import type { Check, Plan, StepState } from "./plan.ts";
import type { TaskResult } from "./result.ts";

export type Phase = "gathering" | "planning" | "answering" | "running" | "checking";

export interface Place {
  path: string;
  symbol?: string;
  startLine: number;
  endLine: number;
}

export type EventBody =
  | { type: "task"; task: string; model: string; window: number }
  | { type: "phase"; phase: Phase }
  | { type: "gathered"; places: Place[] }
  | { type: "plan"; plan: Plan }
  | { type: "approved" }
  | { type: "step-started"; index: number }
  | { type: "step-finished"; index: number; state: StepState }
  /** Only when asked for, since each one repeats the whole conversation. */
  | { type: "request"; request: ModelRequest }
  /** With `request`: where it went, and the rest of its body, such as the window and the temperature. */
  | { type: "sent"; url: string; options: Record<string, unknown> }
  | { type: "model-started"; model: string; server: string }
  /** A piece of a reply as it streams. `prose` repeats, a little later, the part of `words` that is meant for reading. */
  | { type: "delta"; kind: "words" | "code" | "call" | "thinking" | "prose"; text: string }
  | { type: "model-finished"; usage: Usage }
  | { type: "tool-started"; call: ToolCall }
  /** About to land, with no question asked. A change that asks is shown by its question instead. */
  | { type: "change"; change: FileChange }
  /** `printed` is the end of what a command printed. */
  | { type: "tool-finished"; name: string; ok: boolean; summary: string; printed?: string }
  /** `baseline` is the run before any change. */
  | { type: "check-started"; check: Check; baseline: boolean }
  | { type: "check-finished"; check: Check; baseline: boolean; passed: boolean; summary: string }
  /** Only in the session log: the time that a question spent with the user. */
  | { type: "wait-started"; question: string }
  | { type: "wait-finished" }
  | { type: "notice"; level: "info" | "warning"; text: string }
  /** The conversation after its fixed prefix is cut to `keep` messages, and these follow. */
  | { type: "messages"; keep: number; messages: Message[] }
  | ({ type: "result" } & TaskResult);

/** The terminal, `--json` and the session log all subscribe to these. */
export type AgentEvent = EventBody & { taskId: string /** Milliseconds since the epoch. */; time: number };

export type Emit = (event: EventBody) => void;
