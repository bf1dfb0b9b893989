import { type Definition, definitionsOf } from "../../code/definitions.ts";
import { languageOf } from "../../code/language.ts";
import { showDefinition } from "../../code/show.ts";
import { codeBlock, fits } from "../../context/excerpt.ts";
import { say } from "../../context/prompts.ts";
import type { TextFile } from "../../core/change.ts";
import { wordsOf } from "../../ranking/words.ts";
import type { Task } from "../context.ts";
import type { CodeStep } from "./caller.ts";
import type { Commission } from "./code-request.ts";

type AddStep = Extract<CodeStep, { action: "add" }>;

const patternTokens = 130;

/** Asks for a new definition, with a short neighbour as its pattern, and begins it the way that neighbour begins. */
export async function commissionAdd(
  task: Task,
  step: AddStep,
  file: TextFile,
  values: Record<string, string>,
): Promise<Commission> {
  const kind = languageOf(file.path)?.kind;
  const definitions = await definitionsOf(file);
  const name = kind === "code" ? step.symbol?.replace(/^.*\.|\(.*/g, "") : step.symbol;
  const near = nearFor(task, step, definitions);
  const owner = kind === "code" ? ownerAt(near, definitions) : undefined;
  const anchor = definitions.find(({ symbol }) => symbol === near);
  const siblings = definitions.filter(
    ({ parent, kind }) => parent === owner?.symbol && (kind === "function" || kind === "section"),
  );

  let pattern: { definition: Definition; text: string } | undefined;
  for (const definition of kind === "data"
    ? []
    : new Set([...siblings.filter((each) => each === anchor), ...siblings.slice(-30).reverse()])) {
    const text = await showDefinition(file, definition);
    if (!pattern && !/^_|^constructor$/.test(definition.name) && fits(text, patternTokens))
      pattern = { definition, text };
  }
  const fields = owner ? new Set(file.text.slice(owner.start, owner.end).match(/\b(?:this|self)\.\w+(?= = )/g)) : [];
  const context = [
    pattern && say("pattern", { path: file.path, code: codeBlock(file.path, pattern.text) }),
    owner && [...fields].length > 0 && say("fields", { owner: owner.name, fields: [...fields].join(", ") }),
  ];
  return {
    prompt: [...context, say("add", { ...values, symbol: name ?? "part" })].filter(Boolean).join("\n"),
    head: pattern && name && task.model.traits.small ? headLike(pattern.text, pattern.definition, name) : undefined,
    toCall: (code) => ({ name: "add", args: { path: file.path, new: code, near } }),
  };
}

/** `def total(` gives `def NAME`, and `## Usage` gives `##`. */
function headLike(text: string, { name: old, titled, kind }: Definition, name: string): string | undefined {
  const line = text.split("\n").find((line) => !/^\s*(\/[/*]|[*@]|#\[|#!)/.test(line) && line.includes(old));
  const before = line?.slice(0, line.indexOf(old)).replace(/\b(async|default) /, "");
  if (before === undefined) return undefined;
  if (titled || kind === "section") return before.trimEnd();
  // In some languages what stands before a name is its type, which the new one need not share.
  return /^[\w$]+$/.test(name) && /^$|(\b(def|function|const|func|fn) |\.)$/.test(before) ? before + name : undefined;
}

function ownerAt(near: string | undefined, definitions: Definition[]): Definition | undefined {
  return definitions.findLast(({ symbol, kind }) => kind === "class" && `${near}.`.startsWith(`${symbol}.`));
}

/** Where the addition goes: beside what was gathered from its file, unless its own name says where. */
function nearFor({ gathered, request }: Task, step: AddStep, definitions: Definition[]): string | undefined {
  const shown = gathered.places.find(({ path, symbol }) => path === step.path && symbol)?.symbol;
  const kind = languageOf(step.path)?.kind;
  if (kind === "docs") return shown;
  if (step.symbol?.includes(".")) return step.symbol;
  // For a key, a neighbour also decides the parent, so it counts only if the request speaks of that parent.
  if (kind === "data") return shown && wordsOf(request).includes(wordsOf(shown)[0] ?? "") ? shown : undefined;
  const named = definitions.find(({ kind, name }) => kind === "class" && request.includes(name))?.symbol;
  const isMember = named !== undefined || /\b(method|test)\b/i.test(request);
  return ownerAt(shown, definitions) && !isMember ? undefined : (shown ?? named);
}
