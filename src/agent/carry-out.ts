import { gitActionIn } from "../context/intent.ts";
import { say } from "../context/prompts.ts";
import type { Step } from "../core/plan.ts";
import { approve } from "./approval.ts";
import { needsCode } from "./calling/caller.ts";
import { GaveUp, type Task, TaskStop } from "./context.ts";
import { gatherFor } from "./gathering.ts";
import { numbered } from "./plan-text.ts";
import { propose } from "./planner.ts";
import { type Checkpoint, checkAndRepair } from "./repair.ts";
import { PlanDisproved, runStep } from "./steps.ts";

/** Has the steps approved, runs them, and checks the result. */
export async function carryOut(task: Task, steps: Step[], mostReplans = 2): Promise<void> {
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
      // With a failing test to go by, the search for a fix goes on elsewhere.
      if (error instanceof GaveUp && task.symptom && steps.length === 1) {
        checkpoints.push(checkpoint);
        break;
      }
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
