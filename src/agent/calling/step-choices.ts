import { posix } from "node:path";
import { isTestFile, languageOf } from "../../code/language.ts";
import type { Part } from "../../context/gather.ts";
import { asksForNewPart, hintsAt, isObjectOf, speaksOf } from "../../context/intent.ts";
import type { JsonSchema } from "../../core/model.ts";
import type { Task } from "../context.ts";

/** One form that a guided reply may take. */
export interface Shape {
  action: string;
  fields: Record<string, JsonSchema>;
  optional?: string[];
}

export const text = (maxLength: number): JsonSchema => ({ type: "string", minLength: 1, maxLength });
const oneOf = (values: string[]): JsonSchema => ({ enum: [...new Set(values)] });
const anyPath = text(200);
const anyName = text(80);
const shape = (action: string, fields: Shape["fields"]): Shape => ({ action, fields });

/** Whatever else is offered, the model is never forced into a step that does not fit. */
export const openStep = shape("open", { what: text(200) });

/** Every kind of step, on the real paths and symbols that were shown, or on any other. */
export function everyStep({ gathered }: Task): Shape[] {
  const what = text(300);
  const on = (path: JsonSchema, symbol: JsonSchema) => [
    shape("edit", { path, symbol, what }),
    shape("delete", { path, symbol }),
    shape("rename", { path, symbol, to: anyName }),
  ];
  const shown = gathered.parts.flatMap(({ targets }) => [...targets]).filter(([, symbols]) => symbols.length > 0);
  return [
    ...shown.flatMap(([path, symbols]) => on({ const: path }, oneOf(symbols))),
    ...on(anyPath, anyName),
    shape("edit", { path: anyPath, what }),
    shape("add", { path: anyPath, symbol: anyName, what }),
    shape("write", { path: anyPath, what }),
    shape("delete", { path: anyPath }),
    shape("move", { path: anyPath, to: anyPath }),
    shape("shell", { command: text(1000) }),
  ];
}

/** For a small model: only the steps that fit one clause of the request, on what was found for that clause. */
export function fittingSteps({ request, gathered }: Task, part: Part): Shape[] {
  const { text: clause, verb } = part;
  const asksTo = (action: "add" | "delete" | "rename" | "move") => (verb ? verb === action : hintsAt(clause, action));
  // A small model's summary of a step is less exact than the user's words, and it goes on to follow the summary.
  const what: Shape["fields"] = gathered.parts.length > 1 ? { what: text(120) } : {};
  const isAboutTests = speaksOf(clause, "writing_tests");
  const hasTests = [...part.targets.keys()].some(isTestFile);
  const targets = [...part.targets].filter(([path]) => !hasTests || isTestFile(path) === isAboutTests);
  const absent = gathered.absent.filter((path) => clause.includes(path));
  const words = request.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu)?.slice(0, 200) ?? [];

  const exact: Shape[] = [];
  const written: Shape[] = [];
  for (const [file, symbols] of targets) {
    const path = { const: file };
    const objects = symbols.filter((symbol) => isObjectOf(clause, symbol.replace(/^.*[.>] ?(?=\w+$)|@\d+$/g, "")));
    const isObject = part.named.includes(file) && isObjectOf(clause, posix.basename(file));
    const others = words.filter((word) => !objects.some((symbol) => symbol.endsWith(word)));
    if (objects.length > 0 && asksTo("delete"))
      exact.push(shape("delete", { path, symbol: oneOf(outermost(objects)) }));
    if (objects.length > 0 && asksTo("rename"))
      exact.push(shape("rename", { path, symbol: oneOf(objects), to: oneOf(others) }));
    if (isObject && asksTo("delete")) exact.push(shape("delete", { path }));
    if (isObject && (asksTo("move") || asksTo("rename"))) {
      exact.push(shape("move", { path, to: gathered.absent.length > 0 ? oneOf(gathered.absent) : anyPath }));
    }
    const kind = languageOf(file)?.kind;
    const isNew =
      verb === "add" &&
      kind !== "data" &&
      (isAboutTests || asksForNewPart(clause) || (kind === "code" && namesNewFunction(clause, part)));
    if (!isNew) written.push(shape("edit", { path, ...(symbols.length > 0 && { symbol: oneOf(symbols) }), ...what }));
    if (isNew || (asksTo("add") && kind !== "docs")) written.push(shape("add", { path, symbol: anyName, ...what }));
  }
  const write = shape("write", { path: absent.length > 0 ? oneOf(absent) : anyPath });
  if (verb && exact.length > 0) return exact;
  if (verb === "add" && absent.length > 0 && part.named.length === 0) return [write];
  const mayWrite = targets.length === 0 || (verb === "add" && hintsAt(clause, "write"));
  return [
    ...exact,
    ...written,
    ...(mayWrite ? [write] : []),
    ...(verb === "shell" ? [shape("shell", { command: text(300) })] : []),
  ];
}

const outermost = (symbols: string[]) =>
  symbols.filter((symbol) => !symbols.some((other) => symbol.startsWith(`${other}.`)));

/** `add invert(d)` wants a new definition; `add a limit to invert()` does not. */
function namesNewFunction(clause: string, { targets }: Part): boolean {
  const name = /([\w$]+)\(/.exec(clause)?.[1];
  return name !== undefined && ![...targets.values()].flat().some((symbol) => symbol.split(".").includes(name));
}
