import { findDefinition } from "../../code/definitions.ts";
import { languageOf } from "../../code/language.ts";
import { escapeRegExp, slice } from "../../code/text.ts";
import { definitionExcerpt } from "../../context/excerpt.ts";
import { prompts, say } from "../../context/prompts.ts";
import { unlessRefused } from "../../core/errors.ts";
import type { ToolCall } from "../../core/message.ts";
import { type CodeStep, needsCode, type Turn } from "../calling/caller.ts";
import type { Task } from "../context.ts";
import { readPermitted } from "../execute.ts";
import { resolveStep } from "../plan-targets.ts";
import { commissionAdd } from "./commission-add.ts";
import { commissionComment } from "./commission-comment.ts";
import { commissionEdit } from "./commission-edit.ts";
import { commissionGuard } from "./commission-guard.ts";
import { commissionRow } from "./commission-row.ts";
import { keyOf } from "./drafts.ts";
import { withNamedValue } from "./named-value.ts";
import { respelled } from "./swap.ts";
import { choosyDraws } from "./usable.ts";
import { withUpgrade, withVersions } from "./versions.ts";

/** What to ask the model to write, and the call that its code completes. */
export interface Commission {
  prompt: string;
  /** The text to be replaced, if any. */
  old?: string;
  /** It is some lines of a definition or a file. */
  isFragment?: boolean;
  /** How the code must begin. */
  head?: string;
  /** What would follow the wanted code: a model that writes one has run on. */
  stops?: string[];
  /** Code that the request alone gives, to be tried before the model is asked. */
  ready?: string;
  /** Throws a `Refusal` for a draft that will not do. */
  toCall(code: string): ToolCall;
}

/** `clause` is the part of the `task` that is about this step. */
export type Brief = { path: string; task: string; clause: string; note: string };

const modelFree: ((text: string, clause: string, path: string) => string | undefined)[] = [
  respelled,
  withNamedValue,
  withVersions,
  withUpgrade,
];

export async function commissionFor(task: Task, picked: CodeStep, turn: Turn): Promise<Commission> {
  const resolved = await resolveStep(task, picked);
  const step = needsCode(resolved) ? resolved : picked;
  const { path, what } = step;
  const brief = {
    path,
    clause: what || task.request,
    // A small model that is told of the later steps too does them all in the first.
    task:
      task.aims && what && task.landed.length === 0
        ? what
        : what
          ? say("this_step", { task: task.request, what })
          : task.request,
    note: turn.note
      ? say("failed_before", { cause: turn.note.split("\n", 6).join("\n") })
      : (task.symptom ?? (await subjectOf(task, step))),
  };
  if (step.action === "write") {
    return {
      prompt: say("write", brief) + (task.model.traits.small ? hintsFor(path, task.request) : ""),
      toCall: (code) => ({ name: "write", args: { path, content: `${code}\n` } }),
    };
  }
  const file = await readPermitted(task, path);
  const isFirstTry = task.model.traits.small && turn.draw === 0;
  const exact = task.aims?.find(({ options: [option] }) => option && keyOf(option.step) === keyOf(picked))?.options[0]
    ?.exact;
  const ready = exact?.(file.text);
  if (ready) return readyMade(path, file.text, ready);
  if (step.action === "add") return commissionAdd(task, step, file, brief, turn.draw);

  const definition = step.symbol ? await findDefinition(file, step.symbol) : undefined;
  const whole = definition ? slice(file.text, definition) : file.text;
  const mended = isFirstTry ? modelFree.map((mend) => mend(whole, brief.clause, path)).find(Boolean) : undefined;
  if (mended) return readyMade(path, whole, mended);
  const { small, continues } = task.model.traits;
  const shorter =
    small && continues && definition && turn.draw < choosyDraws
      ? ((await commissionComment(task, file, definition, brief)) ??
        commissionRow(task, file, definition, brief) ??
        (turn.draw === 0 ? commissionGuard(file, definition, brief) : undefined))
      : undefined;
  return shorter ?? commissionEdit(task, file, definition, brief, turn.draw);
}

const readyMade = (path: string, old: string, ready: string): Commission => ({
  prompt: "",
  ready,
  toCall: (code) => ({ name: "edit", args: { path, old, new: code } }),
});

/** What a small model must be told outright, though the request implies it. */
function hintsFor(path: string, request: string): string {
  const language = languageOf(path)?.name;
  return prompts.hint
    .filter(({ when }) => new RegExp(when.replaceAll("{path}", escapeRegExp(path)), "i").test(request))
    .map((hint) => (language && hint.say[language] ? ` ${hint.say[language]}` : ""))
    .join("");
}

/** The code that a step is about, unless the model has just written it. */
async function subjectOf(task: Task, { path }: CodeStep): Promise<string> {
  const { subject } =
    task.aims
      ?.map(({ options }) => options[0])
      .find((option) => option && "path" in option.step && option.step.path === path) ?? {};
  const file = subject?.symbol && (await readPermitted(task, subject.path));
  const definition = file && (await unlessRefused(findDefinition(file, subject.symbol ?? "")));
  if (!file || !definition || task.landed.length > 0) return "";
  return `${(await definitionExcerpt(file, definition, task.budget.rewrite)).text}\n`;
}
