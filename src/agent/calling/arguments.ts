import { readDefaults } from "../../config/defaults.ts";
import { problem } from "../../context/prompts.ts";
import { Refusal } from "../../core/errors.ts";
import type { JsonSchema } from "../../core/model.ts";
import type { Tool } from "../../core/tool.ts";
import { parseJson } from "./json-in-text.ts";
import { exampleFor, namesOf, parametersOf } from "./specs.ts";

const nearMisses = readDefaults<Record<"tool_names" | "argument_names", Record<string, string[]>>>("calls");

export function isNameOf(tool: Tool, name: string): boolean {
  return [tool.name.toLowerCase(), ...(nearMisses.tool_names[tool.name] ?? [])].includes(
    name
      .toLowerCase()
      .replace(/^functions?\./, "")
      .replaceAll("-", "_"),
  );
}

export function toolNamed(name: string, tools: readonly Tool[]): Tool {
  const tool = tools.find((tool) => isNameOf(tool, name));
  if (!tool) throw new Refusal(problem("no_such_tool", { name, tools: namesOf(tools) }));
  return tool;
}

export function argumentNamed(name: string, given: Record<string, unknown>): unknown {
  return [name, ...(nearMisses.argument_names[name] ?? [])].map((key) => given[key]).find((value) => value != null);
}

/** Validates a call's arguments, forgiving near misses of name and type and ignoring extra keys. */
export function argumentsFor(tool: Tool, given: Record<string, unknown>): Record<string, unknown> {
  if (tool.foreign) return foreignArguments(tool, given);
  const fields = Object.entries(parametersOf(tool).properties);
  const args = Object.fromEntries(fields.map(([name, field]) => [name, coerced(argumentNamed(name, given), field)]));
  const parsed = tool.schema.safeParse(args);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    args[String(path[0])] === undefined
      ? `\`${path.join(".")}\` is missing`
      : `\`${path.join(".")}\` is wrong (${message})`,
  );
  throw badArguments(tool, faults);
}

/** Its server has the last word on these, so keys that the schema does not list are kept, and no name is guessed. */
function foreignArguments(tool: Tool, given: Record<string, unknown>): Record<string, unknown> {
  const { properties, required } = parametersOf(tool);
  const missing = required.filter((name) => given[name] === undefined);
  if (missing.length > 0)
    throw badArguments(
      tool,
      missing.map((name) => `\`${name}\` is missing`),
    );
  const entries = Object.entries(given).flatMap(([name, value]) => {
    const { type } = properties[name] ?? {};
    if (typeof type !== "string") return [[name, value]];
    if (value === null && !required.includes(name)) return [];
    if (type !== "array" && type !== "object") return [[name, coerced(value, { type })]];
    const parsed = typeof value === "string" && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value;
    return [[name, type === "array" ? [parsed].flat() : parsed]];
  });
  return Object.fromEntries(entries);
}

const badArguments = (tool: Tool, faults: string[]) =>
  new Refusal(problem("bad_arguments", { name: tool.name, problem: faults.join("; "), example: exampleFor(tool) }));

function coerced(value: unknown, { type }: JsonSchema): unknown {
  if (value === undefined) return undefined;
  // A parser that reads raw text turns a file's "3" or "{}" into a value.
  if (type === "string") return typeof value === "string" ? value : JSON.stringify(value, null, 2);
  if (type === "array") {
    const list = typeof value === "string" && value.trimStart().startsWith("[") ? (parseJson(value) ?? value) : value;
    return [list].flat().map((item) => (typeof item === "string" ? item : JSON.stringify(item)));
  }
  if (typeof value !== "string") return value;
  return value.trim() === "" ? undefined : (parseJson(value.toLowerCase()) ?? value);
}
