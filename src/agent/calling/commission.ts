import { type Definition, findDefinition } from "../../code/definitions.ts";
import { languageOf } from "../../code/language.ts";
import { showDefinition } from "../../code/show.ts";
import { codeBlock, fits, linesOf } from "../../context/excerpt.ts";
import { hintsAt, speaksOf } from "../../context/intent.ts";
import { problem, say } from "../../context/prompts.ts";
import type { TextFile } from "../../core/change.ts";
import { Refusal } from "../../core/errors.ts";
import type { Task } from "../context.ts";
import { readPermitted } from "../execute.ts";
import { resolveStep } from "../plan-targets.ts";
import { type CodeStep, needsCode, type Turn } from "./caller.ts";
import type { Commission } from "./code-request.ts";
import { commissionAdd } from "./commission-add.ts";
import { changesOnlyComments, newWords, onlyAdditions } from "./drafts.ts";
import { pickLines } from "./pick-lines.ts";

export type Brief = { path: string; task: string; note: string };

/** After this many draws, a draft is taken as it comes: what is asked of it here is only likely, never certain. */
const choosyDraws = 3;

export async function commissionFor(task: Task, picked: CodeStep, turn: Turn): Promise<Commission> {
  const resolved = await resolveStep(task, picked);
  const step = needsCode(resolved) ? resolved : picked;
  const { path, what } = step;
  const brief = {
    path,
    task: what ? say("this_step", { task: task.request, what }) : task.request,
    note: turn.note ? say("failed_before", { cause: turn.note }) : "",
  };
  if (step.action === "write") {
    return { prompt: say("write", brief), toCall: (code) => ({ name: "write", args: { path, content: `${code}\n` } }) };
  }
  const file = await readPermitted(task, path);
  if (step.action === "add") return commissionAdd(task, step, file, brief);
  return commissionEdit(
    task,
    file,
    step.symbol ? await findDefinition(file, step.symbol) : undefined,
    brief,
    turn.draw,
  );
}

/** A short target is written again whole; a long one is first narrowed to the lines that must change. */
async function commissionEdit(
  task: Task,
  file: TextFile,
  definition: Definition | undefined,
  brief: Brief,
  draw: number,
): Promise<Commission> {
  const { path } = file;
  const { vet, reminder } = scrutinyOf(task, file, draw);
  const old = definition ? await showDefinition(file, definition) : file.text.trimEnd();
  const target = definition ? `${definition.symbol} in ${path}` : path;
  if (fits(old, task.budget.rewrite)) {
    const place = definition ? { symbol: definition.symbol } : { old };
    return {
      prompt: say("rewrite", { ...brief, target, code: codeBlock(path, old) }) + reminder,
      old,
      head: definition && task.model.traits.small ? headOf(definition, old, task.request) : undefined,
      toCall: (code) => ({ name: "edit", args: { path, new: vet(old, code), ...place } }),
    };
  }

  const lines = linesOf(file.text);
  const { first, last } = await pickLines(task, { file, definition, target, goal: brief.task, draw });
  const part = lines.slice(first, last + 1).join("\n");
  const next = lines.slice(last + 1).find((line) => line.trim());
  return {
    prompt: say("rewrite_lines", { ...brief, code: codeBlock(path, part) }) + reminder,
    old: part,
    runsOnAt: next && /\w/.test(next) && !part.includes(next) ? next : undefined,
    toCall: (code) => ({ name: "edit", args: { path, old: part, new: vet(part, code) } }),
  };
}

/** Begun with its own name, a definition cannot turn into another, such as the test that was just shown. */
function headOf({ name, kind }: Definition, old: string, request: string): string | undefined {
  const at = old.indexOf(name);
  if (at < 0 || old.slice(0, at).includes("\n") || speaksOf(request, "trimmings")) return undefined;
  const mayBeRenamed = hintsAt(request, "rename") || (kind === "section" && speaksOf(request, "titles"));
  // Cut before its bracket, a name is often continued with a stray space.
  const end = at + name.length + Number(old[at + name.length] === "(");
  return old.slice(0, mayBeRenamed ? at : end).trimEnd();
}

/** How a small model's draft of an edit is mended or turned down, and what a second draw is reminded of. */
function scrutinyOf({ model, gathered, request }: Task, file: TextFile, draw: number) {
  if (!model.traits.small) return { vet: (_old: string, draft: string) => draft, reminder: "" };
  const kind = languageOf(file.path)?.kind;
  const parts = gathered.parts.filter(({ targets }) => targets.has(file.path));
  const clause = parts.length === 1 ? parts[0] : undefined;
  const isChoosy = draw < choosyDraws;
  const words = clause && kind !== "code" && clause.verb !== "delete" ? newWords(clause.text, file.text) : [];

  function vet(old: string, draft: string): string {
    if (isChoosy && kind === "code" && !speaksOf(request, "trimmings") && changesOnlyComments(old, draft)) {
      throw new Refusal(problem("same_code"));
    }
    if (kind === "docs" && old.replace(/\s/g, "") === draft.replace(/\s/g, "") && !speaksOf(request, "trimmings")) {
      throw new Refusal(problem("same_code"));
    }
    if (isChoosy && words.length > 0 && !words.some((word) => draft.toLowerCase().includes(word.toLowerCase()))) {
      throw new Refusal(say("mention", { words: words.join(", ") }));
    }
    return kind === "docs" && clause && (clause.verb ? clause.verb === "add" : hintsAt(clause.text, "add"))
      ? onlyAdditions(old, draft)
      : draft;
  }
  const reminder = words.length > 0 ? say("mention", { words: words.join(", ") }) : problem("same_code");
  return { vet, reminder: draw > 0 ? `\n${reminder}` : "" };
}
