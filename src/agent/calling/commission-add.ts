import { type Definition, definitionsOf } from "../../code/definitions.ts";
import { isTestFile, languageOf } from "../../code/language.ts";
import { showDefinition } from "../../code/show.ts";
import { mentions } from "../../code/text.ts";
import { codeBlock, fits } from "../../context/excerpt.ts";
import { say } from "../../context/prompts.ts";
import type { TextFile } from "../../core/change.ts";
import { wordsOf } from "../../ranking/words.ts";
import type { Task } from "../context.ts";
import type { CodeStep } from "./caller.ts";
import type { Commission } from "./code-request.ts";
import type { Brief } from "./commission.ts";
import { withoutCopies } from "./drafts.ts";

type AddStep = Extract<CodeStep, { action: "add" }>;

const patternTokens = 130;

/** Asks for a new definition, with a short neighbour as its pattern, and begins it the way that neighbour begins. */
export async function commissionAdd(task: Task, step: AddStep, file: TextFile, brief: Brief): Promise<Commission> {
  const kind = languageOf(file.path)?.kind;
  const definitions = await definitionsOf(file);
  const name = kind === "code" ? /[\w$]+(?![\w$.])/.exec(step.symbol ?? "")?.[0] : kind ? step.symbol : "line";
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
  // A free function needs no pattern unless the request names one, and a small model would build on it.
  const isFree =
    kind === "code" && !owner && !isTestFile(file.path) && !mentions(task.request, pattern?.definition.name ?? "");
  const context = [
    pattern && !isFree && say("pattern", { path: file.path, code: codeBlock(file.path, pattern.text) }),
    owner && fieldsOf(owner, file.text, task.request),
  ];
  return {
    prompt: [...context, say("add", { ...brief, symbol: name ?? "part" })].filter(Boolean).join("\n"),
    head: pattern && name && task.model.traits.small ? headLike(pattern.text, pattern.definition, name) : undefined,
    toCall: (code) => ({
      name: "add",
      args: {
        path: file.path,
        new: kind === "docs" && task.model.traits.small ? withoutCopies(code, file.text) : code,
        near,
      },
    }),
  };
}

/** A class's fields, with a line that reads each one that the request names: a name alone does not tell its type. */
function fieldsOf({ name, start, end }: Definition, text: string, request: string): string | undefined {
  const body = text.slice(start, end);
  const fields = [...new Set(body.match(/\b(?:this|self)\.\w+(?= = )/g))];
  const reading = body.split("\n").filter((line) => /\b(if|return)\b/.test(line));
  const uses = fields
    .filter((field) => mentions(request, field.slice(5)))
    .flatMap((field) => reading.find((line) => mentions(line, field))?.trim() ?? []);
  return fields.length > 0
    ? [say("fields", { owner: name, fields: fields.join(", ") }), ...uses].join("\n")
    : undefined;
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
  const place = gathered.places.find(({ path, symbol }) => path === step.path && symbol);
  // Nothing new goes inside a function.
  const around = definitions.find(({ symbol, kind }) => kind === "function" && place?.symbol?.startsWith(`${symbol}.`));
  const shown = (around ?? place)?.symbol;
  const kind = languageOf(step.path)?.kind;
  if (kind === "docs") return shown;
  if (step.symbol?.includes(".")) return step.symbol;
  // For a key, a neighbour also decides the parent, so it counts only if the request speaks of that parent.
  if (kind === "data") return shown && wordsOf(request).includes(wordsOf(shown)[0] ?? "") ? shown : undefined;
  const named = definitions.find(({ kind, name }) => kind === "class" && request.includes(name))?.symbol;
  const isMember = named !== undefined || /\b(method|test)\b/i.test(request);
  return ownerAt(shown, definitions) && !isMember ? undefined : (shown ?? named);
}
