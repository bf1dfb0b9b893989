import { type Definition, findDefinition } from "../../code/definitions.ts";
import { languageOf } from "../../code/language.ts";
import { onlyAdditions } from "../../code/only-additions.ts";
import { showDefinition } from "../../code/show.ts";
import { codeBlock, fits, linesOf } from "../../context/excerpt.ts";
import { hintsAt, speaksOf } from "../../context/intent.ts";
import { say } from "../../context/prompts.ts";
import type { Task } from "../context.ts";
import { readPermitted } from "../execute.ts";
import { resolveStep } from "../plan-targets.ts";
import { type CodeStep, needsCode, type Turn } from "./caller.ts";
import type { Commission } from "./code-request.ts";
import { commissionAdd } from "./commission-add.ts";
import { pickLines } from "./pick-lines.ts";

export async function commissionFor(task: Task, picked: CodeStep, turn: Turn): Promise<Commission> {
  const resolved = await resolveStep(task, picked);
  const step = needsCode(resolved) ? resolved : picked;
  const { path } = step;
  const { small } = task.model.traits;
  const kind = languageOf(path)?.kind;
  // The user's words are more exact than a small model's summary, which is needed only to tell steps apart.
  const isOnlyStep = turn.step && task.plan?.steps.length === 1 && !task.wasEdited && small;
  const values = {
    path,
    task: isOnlyStep ? task.request : say("this_step", { task: task.request, what: step.what }),
    note: turn.note ? say("failed_before", { cause: turn.note }) : "",
  };
  if (step.action === "write") {
    return {
      prompt: say("write", values),
      toCall: (code) => ({ name: "write", args: { path, content: `${code}\n` } }),
    };
  }

  const file = await readPermitted(task, path);
  if (step.action === "add") return commissionAdd(task, step, file, values);

  const definition = step.symbol ? await findDefinition(file, step.symbol) : undefined;
  const old = definition ? await showDefinition(file, definition) : file.text.trimEnd();
  const target = definition ? `${definition.symbol} in ${path}` : path;
  // Asked to add to a document, a small model often writes the addition in place of what was there.
  const onlyAdds =
    kind === "docs" && small && task.gathered.parts.some(({ verb, targets }) => verb === "add" && targets.has(path));
  const kept = (before: string, code: string) => (onlyAdds ? onlyAdditions(before, code) : code);
  if (fits(old, task.budget.rewrite)) {
    const place = definition ? { symbol: definition.symbol } : { old };
    return {
      prompt: say("rewrite", { ...values, target, code: codeBlock(path, old) }),
      old,
      head: definition && kind !== "code" ? headOf(definition, old, task.request) : undefined,
      toCall: (code) => ({ name: "edit", args: { path, new: kept(old, code), ...place } }),
    };
  }

  const lines = linesOf(file.text);
  const { first, last } = await pickLines(task, { file, definition, target, goal: values.task, draw: turn.draw });
  const part = lines.slice(first, last + 1).join("\n");
  const next = lines.slice(last + 1).find((line) => line.trim());
  return {
    prompt: say("rewrite_lines", { ...values, code: codeBlock(path, part) }),
    old: part,
    runsOnAt: next && /\w/.test(next) && !part.includes(next) ? next : undefined,
    toCall: (code) => ({ name: "edit", args: { path, old: part, new: kept(part, code) } }),
  };
}

/** Starting a section or key for the model keeps it from rewriting the file. Code may need to begin with an import. */
function headOf({ name }: Definition, old: string, request: string): string | undefined {
  const at = old.indexOf(name);
  if (at < 0 || old.slice(0, at).includes("\n")) return undefined;
  const mayBeRenamed = hintsAt(request, "rename") || speaksOf(request, "titles");
  return old.slice(0, mayBeRenamed ? at : at + name.length).trimEnd();
}
