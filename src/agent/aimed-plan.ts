import { aimAt } from "../context/aim/aim.ts";
import { isSame, Lookup } from "../context/aim/lookup.ts";
import { framesIn } from "../context/aim/suspects.ts";
import { isTest } from "../context/aim/wish.ts";
import { speaksOf } from "../context/cues.ts";
import { codeBlock, fits } from "../context/excerpt.ts";
import { intentOf } from "../context/intent.ts";
import { say } from "../context/prompts.ts";
import { unlessRefused } from "../core/errors.ts";
import type { Step } from "../core/plan.ts";
import { typedUrls } from "../web/wanted.ts";
import { needsCode } from "./calling/caller.ts";
import type { Task } from "./context.ts";
import type { Failure } from "./gathering.ts";
import { resolveSteps } from "./plan-targets.ts";

const testTokens = 130;
const causeLines = 5;

/**
 * A small model cannot plan, and chooses among places worse than their words do, so its steps are worked out from
 * the request. Undefined where it must plan by itself after all.
 */
export async function aimedSteps(task: Task, failure: Failure | undefined): Promise<Step[] | undefined> {
  if (!mayAim(task)) return undefined;
  const { request, workspace, finder, signal, emit, recent } = task;
  emit({ type: "phase", phase: "gathering" });
  const lookup = new Lookup(workspace, finder, await workspace.files(), signal);
  const mentioned = task.mentions.filter(({ folder }) => !folder).map(({ path }) => path);
  const output = failure ? `${failure.cause}\n${failure.places}` : "";
  const aims = await aimAt({ request, mentioned, failure: output, recent }, lookup);
  if (aims.length === 0) return undefined;

  const chosen = aims.flatMap(({ text, echoes, options: [option] }) =>
    option ? { ...option, text: [echoes, text].filter(Boolean).join("; ") } : [],
  );
  const isShared = new Set(aims.map(({ text }) => text)).size > 1;
  const steps = chosen.map(({ step, text }) =>
    isShared && needsCode(step) && !step.what ? { ...step, what: oneLine(text) } : step,
  );
  await markSeen(steps, workspace);
  const resolved = await unlessRefused(resolveSteps(task, steps));
  if (!resolved) return undefined;

  const places = chosen
    .flatMap(({ place, subject }) => [place, subject])
    .filter((place) => place !== undefined)
    .filter((place, index, all) => all.findIndex((other) => isSame(other, place)) === index)
    .map(({ path, symbol, startLine, endLine }) => ({ path, symbol, startLine, endLine }));
  const parts = aims.map(({ text, verb, options: [option] }) => {
    const targets = new Map<string, string[]>(option && "path" in option.step ? [[option.step.path, []]] : []);
    return { text, verb, targets, named: [], sure: true };
  });
  // From here on, an option is known by the step that it became.
  for (const [index, step] of steps.entries()) Object.assign(aims[index]?.options[0] ?? {}, { step });
  task.aims = aims;
  task.gathered = { ...task.gathered, places, parts };
  task.symptom = failure && (await symptomOf(failure, lookup));
  emit({ type: "gathered", places });
  return resolved;
}

/** The steps come from the files as they are now, whatever the model saw of them in an earlier task. */
async function markSeen(steps: Step[], workspace: Task["workspace"]): Promise<void> {
  for (const step of steps) {
    for (const path of "path" in step ? [step.path, ...(step.action === "move" ? [step.to] : [])] : []) {
      const file = await unlessRefused(workspace.read(path));
      if (file) workspace.markSeen(file);
    }
  }
}

function mayAim({ model, dialogue, options, request }: Task): boolean {
  const { way, tools } = dialogue.caller;
  if (!model.traits.small || way !== "guided" || options.plan === "none" || options.steps) return false;
  const needsTools = typedUrls(request).some(({ protocol }) => speaksOf(request, "reading_page", { name: protocol }));
  if (needsTools || tools.some(({ foreign }) => foreign?.isAskedFor(request, false))) return false;
  const intent = intentOf(request);
  // A statement of some length reports a fault; a few words are a greeting or thanks.
  const isStatement =
    !request.trimEnd().endsWith("?") && request.trim().split(/\s+/).length >= (speaksOf(request, "chatting") ? 12 : 4);
  return (
    intent === "change" ||
    (intent === "unsure" && (isStatement || speaksOf(request, "polite_order") || options.test !== undefined))
  );
}

const oneLine = (text: string) => text.replace(/\s+/g, " ").slice(0, 300);

/** The failing test, whole if it is short and else the lines up to the failure, and the first lines of its error. */
async function symptomOf({ cause, places }: Failure, lookup: Lookup): Promise<string> {
  const test = (await framesIn(`${cause}\n${places}`, lookup)).find(isTest);
  const upToFailure =
    test?.code
      .split("\n", test.line - test.startLine + 1)
      .slice(-4)
      .join("\n") ?? "";
  const code = test && fits(test.code, testTokens) ? test.code : upToFailure;
  const lines = cause.split("\n").filter((line) => /\w.*\w/.test(line) && !code.includes(line));
  const shown = test && fits(code, testTokens) ? `${codeBlock(test.path, code)}\n` : "";
  return say("symptom", {
    test: shown,
    cause: lines
      .slice(0, causeLines)
      .map((line) => line.slice(0, 160))
      .join("\n"),
  });
}
