import { isTestFile, languageOf } from "../../code/language.ts";
import type { Part } from "../../context/gather.ts";
import { asksForNewPart, hintsAt, speaksOf } from "../../context/intent.ts";
import type { JsonSchema } from "../../core/model.ts";
import type { Task } from "../context.ts";
import { exactSteps } from "./exact-steps.ts";
import { anyName, anyPath, oneOf, type Shape, shape, text } from "./shapes.ts";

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
export function fittingSteps(task: Task, part: Part): Shape[] {
  const exact = exactSteps(task, part);
  if (exact.length > 0) return exact;

  const { gathered } = task;
  const { text: clause, verb } = part;
  // A small model's summary of a step is less exact than the user's words, and it goes on to follow the summary.
  const what: Shape["fields"] = gathered.parts.length > 1 ? { what: text(120) } : {};
  const isAboutTests = speaksOf(clause, "writing_tests");
  const hasTests = [...part.targets.keys()].some(isTestFile);
  const targets = [...part.targets].filter(([path]) => !hasTests || isTestFile(path) === isAboutTests);
  const absent = gathered.absent.filter((path) => clause.includes(path));
  const write = shape("write", { path: absent.length > 0 ? oneOf(absent) : anyPath });
  if (verb === "add" && absent.length > 0 && part.named.length === 0) return [write];

  const inFiles = targets.flatMap(([file, symbols]) => {
    const path = { const: file };
    const kind = languageOf(file)?.kind;
    const edit = shape("edit", { path, ...(symbols.length > 0 && { symbol: oneOf(symbols) }), ...what });
    const add = shape("add", { path, symbol: anyName, ...what });
    const isTable = kind === "data" && symbols.some((symbol) => symbol.startsWith(`${symbols[0]}.`));
    const isNew =
      kind === "data"
        ? isTable && symbols.every((symbol) => symbol.startsWith(symbols[0] ?? ""))
        : !kind || isAboutTests || asksForNewPart(clause);
    if (verb === "add" && isNew) return [add];
    return (verb === "add" || (!verb && hintsAt(clause, "add"))) && kind !== "docs" ? [edit, add] : [edit];
  });
  const mayWrite =
    targets.length === 0 ||
    (verb === "add" && hintsAt(clause, "write") && part.named.length === 0 && !speaksOf(clause, "packaging"));
  return [
    ...inFiles,
    ...(mayWrite ? [write] : []),
    ...(verb === "shell" ? [shape("shell", { command: text(300) })] : []),
  ];
}
