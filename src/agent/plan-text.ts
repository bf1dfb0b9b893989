import { describeStep, type Step } from "../core/plan.ts";
import { argumentNamed } from "./calling/arguments.ts";
import { isRecord, parseJson } from "./calling/json-in-text.ts";

const listMark = /^\s*(?:(?:step\s+)?\d+[.):]|[-*•])\s+/i;
const what = String.raw`(?::\s+(?<what>.+)|:)?`;
/** `describeStep` in reverse. */
const forms: [Step["action"], string][] = [
  ["edit", `(?:edit|change|update|modify|fix) (?:(?<symbol>[^:]+) in )?(?<path>[^:]+?)${what}`],
  ["add", `add (?:(?<symbol>[^:]+) )?to (?<path>[^:]+?)${what}`],
  ["write", `(?:write|create) (?<path>[^:]+?)${what}`],
  ["delete", "(?:delete|remove) (?:(?<symbol>.+) (?:in|from) )?(?<path>.+?)"],
  ["rename", String.raw`rename (?<symbol>.+?) in (?<path>.+) to (?<to>\S+?)`],
  ["move", String.raw`move (?<symbol>\S+) (?:in|from) (?<path>.+?) to (?<to>.+?)`],
  ["move", "(?:move|rename) (?<path>.+?) to (?<to>.+?)"],
  [
    "shell",
    String.raw`run:? (?!(?:the|all|an?|any|existing|unit|tests?|it)\b)(?:\x60(?<quoted>[^\x60]+)\x60.*|(?<command>.+))`,
  ],
];

export const numbered = (steps: readonly Step[]) =>
  steps.map((step, index) => `${index + 1}. ${describeStep(step)}`).join("\n");

/** The items of a numbered or bulleted list, without the words around it. */
export const stepsIn = (text: string) => text.split("\n").filter((line) => listMark.test(line));

/** Reads a plan as the user or a model wrote it. A line that fits no form, or names no file, is an open step. */
export function parseSteps(items: readonly string[], exists: (path: string) => boolean): Step[] {
  return items.flatMap((item) => {
    const json = parseJson(item);
    if (isRecord(json)) return stepFrom(json) ?? stepFrom({ ...json, action: "open" }) ?? [];
    const lines = item.split("\n").map((line) => line.replace(listMark, "").trim());
    return lines.filter((line) => /\p{L}/u.test(line)).map((line) => stepIn(line, exists));
  });
}

function stepIn(line: string, exists: (path: string) => boolean): Step {
  for (const [action, form] of forms) {
    const groups = new RegExp(`^${form}$`, "i").exec(line.slice(0, 2000))?.groups;
    if (!groups) continue;
    const bare = (value?: string) => value?.replace(/^[`"']|[`"']\.?$|(?<=\w)\.$/g, "");
    const path = bare(groups.path);
    if (path !== undefined && !/^\S*[./]\S*$/.test(path) && !exists(path)) continue;
    const fields = { path, symbol: bare(groups.symbol), to: bare(groups.to), command: groups.quoted ?? groups.command };
    const step = stepFrom({ action, ...fields, what: groups.what });
    if (step) return step;
  }
  return { action: "open", what: line };
}

/** A step from its fields, if they make one. */
export function stepFrom(fields: Record<string, unknown>): Step | undefined {
  const text = (name: string) => {
    const value = argumentNamed(name, fields);
    return (typeof value === "string" && value.trim()) || undefined;
  };
  const [path, symbol, to, command] = ["path", "symbol", "to", "command"].map(text);
  const what = text("what")?.replace(/\s+/g, " ") ?? "";
  const action = fields.action ?? fields.tool;
  switch (action) {
    case "edit":
    case "add":
      return path ? { action, path, symbol, what } : undefined;
    case "write":
      return path ? { action, path, what } : undefined;
    case "delete":
      return path ? { action, path, symbol } : undefined;
    case "rename":
      return path && symbol && to ? { action, path, symbol, to } : undefined;
    case "move":
      return path && to ? { action, path, symbol, to } : undefined;
    case "shell":
      return command ? { action, command } : undefined;
    case "open":
      return text("what") ? { action, what } : undefined;
    default:
      return undefined;
  }
}
