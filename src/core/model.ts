import type { Message, ToolCall } from "./message.ts";

export type JsonSchema = Record<string, unknown>;
export type ToolCalling = "guided" | "native";

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export interface ModelRequest {
  messages: readonly Message[];
  maxTokens: number;
  tools?: readonly ToolSpec[];
  /** Constrains the reply to JSON of this shape. The model never sees it. */
  schema?: JsonSchema;
  stop?: readonly string[];
  /** Which draw of the same request this is, from 0. Later draws are warmer. */
  draw?: number;
}

export interface Usage {
  calls: number;
  /** Whole prompts, cached tokens included. */
  promptTokens: number;
  /** The part of the prompts that did not repeat the request before: what had to be read. */
  newTokens: number;
  outputTokens: number;
  readMs: number;
  writeMs: number;
  modelMs: number;
  /** A reply was cut short, so the server sent no counts for it. */
  estimated: boolean;
}

export interface Reply {
  text: string;
  thinking: string;
  calls: ToolCall[];
  /** `length`: the output cap or the window ended it. `looped`: it kept repeating itself. */
  ending: "stop" | "length" | "looped";
  usage: Usage;
}

export interface ReplyListener {
  signal: AbortSignal;
  onText?(text: string): void;
  onThinking?(text: string): void;
  /** The connection dropped: what has streamed so far is void and the reply starts again. */
  onRetry?(reason: string): void;
}

export interface ModelTraits {
  window: number;
  calling: ToolCalling;
  /** A final assistant message is continued rather than closed. */
  continues: boolean;
  /** Small enough to need its choices narrowed and its work cut into short pieces. */
  small: boolean;
  thinks: boolean;
  vision: boolean;
}

export interface Model {
  readonly name: string;
  readonly traits: ModelTraits;
  chat(request: ModelRequest, listener: ReplyListener): Promise<Reply>;
}

/** The server refused a prompt that is longer than the window. */
export class WindowOverflow extends Error {}

export const noUsage: Usage = {
  calls: 0,
  promptTokens: 0,
  newTokens: 0,
  outputTokens: 0,
  readMs: 0,
  writeMs: 0,
  modelMs: 0,
  estimated: false,
};

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    calls: a.calls + b.calls,
    promptTokens: a.promptTokens + b.promptTokens,
    newTokens: a.newTokens + b.newTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    readMs: a.readMs + b.readMs,
    writeMs: a.writeMs + b.writeMs,
    modelMs: a.modelMs + b.modelMs,
    estimated: a.estimated || b.estimated,
  };
}
