import type { Definition } from "../../code/definitions.ts";
import { languageOf } from "../../code/language.ts";
import { showDefinition } from "../../code/show.ts";
import { withoutSparing } from "../../context/clauses.ts";
import { speaksOf } from "../../context/cues.ts";
import { codeBlock, fits, linesOf } from "../../context/excerpt.ts";
import { say } from "../../context/prompts.ts";
import type { TextFile } from "../../core/change.ts";
import type { Task } from "../context.ts";
import { entryFor, outdented } from "./blocks.ts";
import { headOf, nextHeading } from "./bounds.ts";
import type { Brief, Commission } from "./commission.ts";
import { pickLines } from "./pick-lines.ts";
import { struck } from "./strike.ts";
import { swapped } from "./swap.ts";
import { vettingFor } from "./vetting.ts";

const trailingComment = /\s(?:\/\/|#) /;

/** A short target is written again whole; a long one is first narrowed to the lines that must change. */
export async function commissionEdit(
  task: Task,
  file: TextFile,
  definition: Definition | undefined,
  brief: Brief,
  draw: number,
): Promise<Commission> {
  const { path } = file;
  const { vet, reminder } = vettingFor(task, file, draw);
  const old = definition ? await showDefinition(file, definition) : file.text.trimEnd();
  const target = definition ? `${definition.symbol} in ${path}` : path;
  const readyFor = (code: string) =>
    task.model.traits.small && draw === 0 ? (swapped(code, brief.clause) ?? struck(code, brief.clause)) : undefined;
  // A long doc comment is left out of `old`, so a change to it must go by lines.
  const isInHiddenDoc =
    definition !== undefined &&
    speaksOf(brief.clause, "comments") &&
    linesOf(old).length <= definition.endLine - definition.startLine;
  const lines = linesOf(file.text);
  const isOfOneEntry =
    task.model.traits.small &&
    languageOf(path)?.kind === "data" &&
    !["for_all", "adding"].some((cue) => speaksOf(brief.clause, cue));
  const within = { first: (definition?.startLine ?? 1) - 1, last: (definition?.endLine ?? lines.length) - 1 };
  // "32 << 20 // 32 MB": the comment after a value changes with it.
  const line = lines[within.first] ?? "";
  const isAnnotated = within.first === within.last && trailingComment.test(line.replace(old, "")) && readyFor(line);
  const entry = isOfOneEntry ? entryFor(lines, within, withoutSparing(brief.clause)) : isAnnotated ? within : undefined;
  if (fits(old, task.budget.rewrite) && !isInHiddenDoc && !entry) {
    const place = definition ? { symbol: definition.symbol } : { old };
    const ready = readyFor(old) || undefined;
    return {
      prompt: say("rewrite", { ...brief, target, code: codeBlock(path, old) }) + reminder,
      old,
      ready,
      stops: definition?.kind === "section" ? nextHeading(old) : undefined,
      head: definition && task.model.traits.small ? headOf(definition, old, task.request) : undefined,
      toCall: (code) => ({ name: "edit", args: { path, new: code === ready ? code : vet(old, code), ...place } }),
    };
  }

  const { first, last } =
    entry ?? (await pickLines(task, { file, definition, target, goal: brief.task, clause: brief.clause, draw }));
  const part = lines.slice(first, last + 1).join("\n");
  const { code, indent } = outdented(part);
  const next = lines
    .slice(last + 1)
    .find((line) => line.trim())
    ?.trim();
  // Some lines say little without the function around them.
  const around =
    definition?.kind === "function" && fits(old, task.budget.read / 2.5)
      ? `${say("pattern", { path, code: codeBlock(path, old) })}\n`
      : "";
  const ready = readyFor(code);
  const removal = { name: "edit", args: { path, old: `${part}\n`, new: "" } };
  return {
    prompt: around + say("rewrite_lines", { ...brief, target, code: codeBlock(path, code) }) + reminder,
    old: code,
    isFragment: true,
    ready,
    // Begun with their first word, the lines cannot turn into something else.
    head:
      task.model.traits.small && draw === 0 && !speaksOf(brief.clause, "deleting")
        ? /^[^\w\s]*\s?[\w$]+/.exec(code)?.[0]
        : undefined,
    stops: next && /\w/.test(next) && !part.includes(next) ? [`\n${next}`] : undefined,
    toCall: (draft) =>
      draft === ""
        ? removal
        : { name: "edit", args: { path, old: part, new: indent(draft === ready ? draft : vet(code, draft)) } },
  };
}
