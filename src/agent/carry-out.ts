import type { Mark } from "../context/conversation.ts";
import { gitActionIn } from "../context/intent.ts";
import { say } from "../context/prompts.ts";
import type { Step } from "../core/plan.ts";
import { approve } from "./approval.ts";
import { needsCode } from "./calling/caller.ts";
import type { Finding } from "./checker.ts";
import { GaveUp, type Task, TaskStop } from "./context.ts";
import { gatherFor } from "./gathering.ts";
import type { Retry } from "./loop.ts";
import { numbered } from "./plan-text.ts";
import { propose } from "./planner.ts";
import { PlanDisproved, runOpen, runStep } from "./steps.ts";

const mostReplans = 2;

/** Where things stood before a step: enough to take it back and try it again. */
interface Checkpoint {
  step: Step;
  mark: Mark;
  landed: number;
}

/** Has the steps approved, runs them, and checks the result. */
export async function carryOut(task: Task, steps: Step[]): Promise<void> {
  const done: Step[] = [];
  let remaining = steps;
  for (let replans = 0; ; replans++) {
    task.plan = await approve(task, remaining);
    const { checkpoints, surprise } = await runSteps(task, replans < mostReplans);
    done.push(...checkpoints.map(({ step }) => step));
    if (!surprise) return;
    await gatherFor(task, say("replan", { reason: surprise, done: numbered(done) || "none", task: task.request }));
    const proposal = await propose(task);
    if (!("steps" in proposal)) throw new TaskStop("failed", surprise);
    remaining = proposal.steps;
  }
}

/** Runs and checks the plan. Stops early, with the surprise, when a step calls the rest of it into question. */
async function runSteps(task: Task, mayReplan: boolean): Promise<{ checkpoints: Checkpoint[]; surprise?: string }> {
  const steps = task.plan?.steps ?? [];
  const checkpoints: Checkpoint[] = [];
  // A commit or a push at the end waits for the checks.
  const checkAt = steps.findLastIndex((step) => step.action !== "open" || !gitActionIn(step.what)) + 1;
  task.emit({ type: "phase", phase: "running" });
  for (const [index, step] of steps.entries()) {
    if (index === checkAt) await checkAndRepair(task, checkpoints);
    const checkpoint = { step, mark: task.conversation.mark(), landed: task.landed.length };
    const mayScaffold = mayReplan && step.action === "shell" && steps.slice(index + 1).some(needsCode);
    const before = new Set(mayScaffold ? await task.workspace.files() : []);
    try {
      await runStep(task, step, index);
    } catch (error) {
      for (let later = index + 1; later < steps.length; later++)
        task.emit({ type: "step-finished", index: later, state: "skipped" });
      if (mayReplan && error instanceof PlanDisproved) return { checkpoints, surprise: error.message };
      throw error;
    }
    checkpoints.push(checkpoint);
    const made = mayScaffold
      ? (await task.workspace.files()).filter((path) => !before.has(path) && !/[.-]lock\b/.test(path))
      : [];
    if (made.length > 0) return { checkpoints, surprise: say("files_made", { paths: made.slice(0, 30).join(", ") }) };
  }
  if (checkAt === steps.length) await checkAndRepair(task, checkpoints);
  return { checkpoints };
}

export async function checkAndRepair(task: Task, checkpoints: Checkpoint[]): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const changed = (await task.workspace.changes()).map(({ path }) => path);
    if (changed.length === 0 && !task.options.test && attempt === 1) return;
    const broken = await task.checker.verify(task, changed);
    if (!broken) return;
    const failure = `\`${broken.check.command}\` still fails.`;
    if (attempt >= task.level.attempts + (task.model.traits.small ? 1 : 0)) throw new TaskStop("failed", failure);
    task.emit({ type: "phase", phase: "running" });
    const redrawing = redraw(task, checkpoints, broken, attempt);
    await (redrawing ?? feedBack(task, broken)).catch((error: unknown) => {
      if (redrawing && error instanceof GaveUp) return;
      throw error instanceof TaskStop ? new TaskStop(error.status, `${failure} ${error.message}`) : error;
    });
  }
}

function feedBack(task: Task, { check, after }: Finding): Promise<unknown> {
  const output = task.outputs.shorten(after?.output ?? "", Math.min(task.level.outputTokens, task.budget.read));
  return runOpen(task, say("repair", { command: check.command, output }), "repairing", true);
}

/** A small model cannot find a fault by itself, so it is given the guilty step again. Undefined where there is none. */
function redraw(task: Task, checkpoints: Checkpoint[], { after }: Finding, attempt: number): Promise<void> | undefined {
  const isBlamed = ({ step }: Checkpoint) =>
    needsCode(step) && after?.places.some(({ path }) => path.endsWith(step.path));
  const from = checkpoints.find(isBlamed) ?? checkpoints.find(({ step }) => needsCode(step));
  const first = from ? checkpoints.indexOf(from) : 0;
  const again = checkpoints.slice(first);
  if (!from || !task.model.traits.small || again.some(({ step }) => !("path" in step))) return undefined;
  const retry = { note: after?.cause ?? "", draw: attempt };
  const { step } = from;
  // Every other try mends the last one instead: a near miss is lost by starting again.
  if (attempt % 2 === 0 && needsCode(step))
    return runStep(task, { ...step, action: "edit" }, first, { ...retry, draw: 0 });
  return startAgain(task, again, first, retry);
}

async function startAgain(task: Task, checkpoints: Checkpoint[], first: number, retry: Retry): Promise<void> {
  const [from] = checkpoints;
  if (!from) return;
  for (const { revert } of task.landed.splice(from.landed).reverse()) await revert?.();
  task.conversation.rewind(from.mark);
  task.emit({ type: "notice", level: "info", text: "Took that attempt back. Trying another." });
  for (const [offset, checkpoint] of checkpoints.entries()) {
    Object.assign(checkpoint, { mark: task.conversation.mark(), landed: task.landed.length });
    await runStep(task, checkpoint.step, first + offset, retry);
  }
}
