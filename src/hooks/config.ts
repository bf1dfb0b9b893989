import * as z from "zod";
import { messageOf, UsageError } from "../core/errors.ts";
import { isObject, parseEntry, plainText, seconds } from "../permissions/entries.ts";
import type { Source } from "../permissions/trust.ts";

export const hookEvents = ["before_tool", "after_edit", "task_end"] as const;
export type HookEvent = (typeof hookEvents)[number];

const defaultSeconds: Record<HookEvent, number> = { before_tool: 10, after_edit: 30, task_end: 10 };

const pattern = plainText.trim().min(1, "must not be empty");
const entrySchema = z.strictObject({
  command: pattern,
  /** Globs, of tool names before a tool and of paths after an edit. */
  match: z.preprocess((value) => [value].flat(), z.array(pattern)).optional(),
  timeout: seconds.optional(),
});

export interface Hook {
  event: HookEvent;
  command: string;
  match?: string[];
  timeout: number;
  origin: Source["origin"];
  /** Its place among its file's entries for that event. */
  index: number;
}

/** One hook needs no list round it, and a bare command no object. */
export const entriesIn = (value: unknown): unknown[] => [value ?? []].flat();

export function parseHook(event: HookEvent, entry: unknown, label: string) {
  const hook = parseEntry(entrySchema, typeof entry === "string" ? { command: entry } : entry, label);
  if (event === "task_end" && hook.match) throw new UsageError(`${label}: task_end has nothing to "match".`);
  return hook;
}

/** A faulty hook is named and left out, unless it is a guard: no task runs without one that the user meant to have. */
export function hooksIn(sources: Source[], warn: (text: string) => void): Hook[] {
  return sources.flatMap(({ origin, file, settings }) => {
    const hooks = settings.hooks ?? {};
    const events = hookEvents.join(", ");
    if (!isObject(hooks)) {
      warn(`In ${file}, "hooks" is left out. It must be an object with any of ${events}.`);
      return [];
    }
    for (const name of Object.keys(hooks).filter((name) => !hookEvents.includes(name as HookEvent))) {
      warn(`In ${file}, the hooks under "${name}" are left out. The events are ${events}.`);
    }
    return hookEvents.flatMap((event) =>
      entriesIn(hooks[event]).flatMap((entry, index): Hook[] => {
        try {
          const hook = parseHook(event, entry, `In ${file}, ${event} hook ${index + 1}`);
          return [{ ...hook, event, origin, index, timeout: hook.timeout ?? defaultSeconds[event] }];
        } catch (error) {
          if (event === "before_tool") throw new UsageError(`${messageOf(error)} Mend or remove it.`);
          warn(`${messageOf(error)} It is left out.`);
          return [];
        }
      }),
    );
  });
}
