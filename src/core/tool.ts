import type * as z from "zod";
import type { Effect } from "./effect.ts";
import type { Place } from "./event.ts";
import type { JsonSchema } from "./model.ts";

export interface ToolResult {
  ok: boolean;
  /** For the model. Shortened on arrival when it is long. */
  output: string;
  /** One line for the screen. */
  summary: string;
  /** What a command printed, which the user sees too. */
  printed?: string;
  /** It failed for want of a permission, and this would do it again with more. */
  wider?: Action;
  /** The output is the code at these places. It fits its budget already and must arrive unaltered. */
  places?: Place[];
  /** Where an old name or path is still mentioned after a rename, move or removal. */
  left?: { path: string; line: number; text: string }[];
  /** Takes back the files that it wrote. */
  revert?(): Promise<void>;
}

/** A call that is worked out in full but has done nothing yet. */
export interface Action {
  effects: Effect[];
  /** A command that is known to change nothing. */
  onlyReads?: boolean;
  /** Asked before any permission is. Gives a reason for the model if the call must not go ahead. */
  objection?(signal: AbortSignal): Promise<string | undefined>;
  run(signal: AbortSignal): Promise<ToolResult>;
}

/** What a tool from outside freeai says of itself. */
export interface Foreign {
  description: string;
  /** An object's schema, with `properties` and `required`. */
  parameters: JsonSchema;
  /** Whether a phrase orders its use. One that also points at the project's code must say so more plainly. */
  isAskedFor(phrase: string, pointsAtCode: boolean): boolean;
}

/** Tools neither print nor ask. They throw a `Refusal` to tell the model what was wrong with its call. */
export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  /** Flat and bare: it is the tool's type, its validation, and part of every native prompt. */
  schema: Schema;
  foreign?: Foreign;
  prepare(args: z.infer<Schema>): Promise<Action>;
}

export function defineTool<Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> {
  return tool;
}
