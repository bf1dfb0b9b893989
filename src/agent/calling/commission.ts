import { type Definition, findDefinition } from "../../code/definitions.ts";
import { languageOf } from "../../code/language.ts";
import { showDefinition } from "../../code/show.ts";
import { codeBlock, fits, linesOf } from "../../context/excerpt.ts";
import { say } from "../../context/prompts.ts";
import type { TextFile } from "../../core/change.ts";
import { wordsOf } from "../../ranking/words.ts";
import type { Task } from "../context.ts";
import { readPermitted } from "../execute.ts";
import { resolveStep } from "../plan-targets.ts";
import { type CodeStep, needsCode, type Turn } from "./caller.ts";
import type { Commission } from "./code-request.ts";
import { pickLines } from "./pick-lines.ts";

export async function commissionFor(task: Task, picked: CodeStep, turn: Turn): Promise<Commission> {
  const resolved = await resolveStep(task, picked);
  const step = needsCode(resolved) ? resolved : picked;
  const { path } = step;
  // The user's words are more exact than a small model's summary, which is needed only to tell steps apart.
  const isOnlyStep = turn.step && task.plan?.steps.length === 1 && !task.wasEdited && task.model.traits.small;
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
  if (step.action === "add") {
    const near = neighbourFor(task, step);
    const prompt = say("add", { ...values, symbol: step.symbol ?? "part" });
    return { prompt, toCall: (code) => ({ name: "add", args: { path, new: code, near } }) };
  }

  const definition = step.symbol ? await findDefinition(file, step.symbol) : undefined;
  const old = definition ? await showDefinition(file, definition) : file.text.trimEnd();
  const target = definition ? `${definition.symbol} in ${path}` : path;
  if (fits(old, task.budget.rewrite)) {
    return {
      prompt: say("rewrite", { ...values, target, code: codeBlock(path, old) }),
      old,
      head: definition && headOf(file, definition, old),
      toCall: (code) => ({
        name: "edit",
        args: { path, new: code, ...(definition ? { symbol: definition.symbol } : { old }) },
      }),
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
    toCall: (code) => ({ name: "edit", args: { path, old: part, new: code } }),
  };
}

/** Starting a section or key for the model keeps it from rewriting the file. Code may need to begin with an import. */
function headOf(file: TextFile, { name }: Definition, old: string): string | undefined {
  const [firstLine = ""] = old.split("\n");
  const isCode = languageOf(file.path)?.kind === "code";
  return isCode || !firstLine.includes(name) ? undefined : firstLine.slice(0, firstLine.indexOf(name)).trimEnd();
}

function neighbourFor({ gathered, request }: Task, step: Extract<CodeStep, { action: "add" }>): string | undefined {
  const shown = gathered.places.find(({ path, symbol }) => path === step.path && symbol)?.symbol;
  const kind = languageOf(step.path)?.kind;
  if (kind === "docs") return shown;
  if (step.symbol?.includes(".")) return step.symbol;
  // For a key, a neighbour also decides the parent, so it counts only if the request speaks of that parent.
  if (kind === "data") return shown && wordsOf(request).includes(wordsOf(shown)[0] ?? "") ? shown : undefined;
  const [owner = "", member] = shown?.split(".") ?? [];
  return member && !request.includes(owner) && !/\bmethod\b/i.test(request) ? undefined : shown;
}
