import { intentOf } from "../context/intent.ts";
import { problem, say } from "../context/prompts.ts";
import { Refusal } from "../core/errors.ts";
import type { ToolCall } from "../core/message.ts";
import { describeStep, type Step } from "../core/plan.ts";
import { type CodeStep, needsCode } from "./calling/caller.ts";
import { namesOf } from "./calling/specs.ts";
import { type Task, TaskStop } from "./context.ts";
import { execute, type Outcome, type Stage } from "./execute.ts";
import { type Goal, runLoop } from "./loop.ts";
import { resolveStep } from "./plan-targets.ts";

/** Runs one step of the plan. The program, never the model, says whether it is done. */
export async function runStep(task: Task, step: Step, index: number, retry?: Goal["retry"]): Promise<void> {
  task.emit({ type: "step-started", index });
  const instruction = say("step", { number: index + 1, step: describeStep(step) });
  try {
    if (step.action === "open")
      await runOpen(task, instruction, "working", isLast(task, index) || intentOf(step.what) === "change");
    else if (needsCode(step)) await runCode(task, instruction, step, retry);
    else await runDirect(task, instruction, step);
  } catch (error) {
    task.emit({ type: "step-finished", index, state: "failed" });
    throw error;
  }
  task.emit({ type: "step-finished", index, state: "done" });
}

/** Leaves every pick to the model. Resolves to its last words. */
export function runOpen(task: Task, instruction: string, stage: Stage, mustAct: boolean): Promise<string> {
  begin(task, instruction);
  const acted = (outcomes: readonly Outcome[]) =>
    outcomes.some(({ acted, stoppedBy }) => acted || stoppedBy === "user");
  return runLoop(task, {
    stage,
    objection: (_words, outcomes) => (!mustAct || acted(outcomes) ? undefined : nudge(task)),
  });
}

async function runCode(task: Task, instruction: string, step: CodeStep, retry: Goal["retry"]): Promise<void> {
  await resolveStep(task, step).catch((error: unknown) => {
    throw error instanceof Refusal ? new PlanDisproved(`${instruction} cannot be done: ${error.message}`) : error;
  });
  begin(task, instruction, step);
  const landed = task.landed.length;
  // With its own tools a model may take several edits over a step, unless it has just rewritten the step's whole target.
  const finishes = ({ name, args }: ToolCall) =>
    args.path === step.path &&
    (step.action === "edit"
      ? step.symbol !== undefined && args.symbol === step.symbol && !args.old
      : name === step.action);
  await runLoop(task, {
    stage: "working",
    step,
    retry,
    isReachedBy: (call) => task.landed.length > landed && (!task.dialogue.caller.specs || finishes(call)),
    objection: () => (task.landed.length > landed ? undefined : nudge(task)),
  });
}

/** A rename, a move, a removal or a command needs no model call. */
async function runDirect(
  task: Task,
  instruction: string,
  { action: name, ...args }: Exclude<Step, CodeStep>,
): Promise<void> {
  task.instruction = instruction;
  const outcome = await execute(task, { name, args }, "working");
  task.conversation.tell(say("step_result", { step: instruction, output: outcome.output }), instruction);
  if (outcome.ok) return;
  if (outcome.stoppedBy === "user") throw new TaskStop("declined", outcome.summary);
  if (outcome.stoppedBy === "rules") throw new TaskStop("failed", outcome.summary);
  throw new PlanDisproved(`${instruction} failed: ${outcome.summary}`);
}

/** A step could not be done as planned, though another plan might do. */
export class PlanDisproved extends TaskStop {
  constructor(reason: string) {
    super("failed", reason);
  }
}

function begin(task: Task, instruction: string, step?: CodeStep): void {
  task.instruction = instruction;
  const opening = task.dialogue.caller.instruct(task, instruction, step);
  if (opening) task.conversation.tell(opening);
}

const isLast = (task: Task, index: number) => index + 1 === task.plan?.steps.length && task.landed.length === 0;
const nudge = (task: Task) =>
  problem("no_change", { tools: namesOf(task.dialogue.caller.tools.filter(({ name }) => name !== "plan")) });
