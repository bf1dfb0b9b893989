import { isTestFile } from "../code/language.ts";
import type { Mark } from "../context/conversation.ts";
import { say } from "../context/prompts.ts";
import type { Step } from "../core/plan.ts";
import { type CodeStep, needsCode } from "./calling/caller.ts";
import type { Finding } from "./checker.ts";
import { type Task, TaskStop } from "./context.ts";
import { Search } from "./search.ts";
import { runOpen } from "./steps.ts";

/** Where things stood before a step: enough to take it back and try it again. */
export interface Checkpoint {
  step: Step;
  mark: Mark;
  landed: number;
}

/** Runs the checks, and has the model try again while they fail. */
export async function checkAndRepair(task: Task, checkpoints: Checkpoint[]): Promise<void> {
  if ((await task.workspace.changes()).length === 0 && !task.options.test && !task.symptom) return;
  const broken = await task.checker.verify(task);
  if (!broken) return;
  const blamed = task.model.traits.small ? blame(checkpoints, broken) : undefined;
  try {
    if (await (blamed ? new Search(task, checkpoints, blamed).run(broken) : feedBack(task, broken))) return;
  } catch (error) {
    throw error instanceof TaskStop ? new TaskStop(error.status, `${stillFails(broken)} ${error.message}`) : error;
  }
  throw new TaskStop("failed", stillFails(broken));
}

const stillFails = ({ check }: Finding) => `\`${check.command}\` still fails.`;

async function feedBack(task: Task, first: Finding): Promise<boolean> {
  // A small model cannot find a fault by itself, and would wander for minutes.
  if (task.aims) return false;
  let broken: Finding | undefined = first;
  for (let attempt = 1; broken && attempt < task.level.attempts; attempt++) {
    task.emit({ type: "phase", phase: "running" });
    const output = task.outputs.shorten(
      broken.after?.output ?? "",
      Math.min(task.level.outputTokens, task.budget.read),
    );
    await runOpen(task, say("repair", { command: broken.check.command, output }), "repairing", true);
    broken = await task.checker.verify(task);
  }
  return !broken;
}

/** The step to write again, if it and all after it can be taken back. */
function blame(checkpoints: Checkpoint[], { after }: Finding): (Checkpoint & { step: CodeStep }) | undefined {
  const written = checkpoints.filter((each): each is Checkpoint & { step: CodeStep } => needsCode(each.step));
  // An assertion fails in the test, but is about the code.
  const isPointedAt = ({ step }: { step: CodeStep }) =>
    after?.places.some(({ path }) => path.endsWith(step.path)) &&
    !(isTestFile(step.path) && /assert/i.test(after.cause));
  const from = written.find(isPointedAt) ?? written[0];
  return from && checkpoints.slice(checkpoints.indexOf(from)).every(({ step }) => "path" in step) ? from : undefined;
}
