import { isTestFile } from "../code/language.ts";
import type { Mark } from "../context/conversation.ts";
import { say } from "../context/prompts.ts";
import { describeStep, type Step } from "../core/plan.ts";
import { type CodeStep, needsCode } from "./calling/caller.ts";
import type { Finding } from "./checker.ts";
import { GaveUp, type Task, TaskStop } from "./context.ts";
import type { Retry } from "./loop.ts";
import { runOpen, runStep } from "./steps.ts";
import { keyOf } from "./writing/drafts.ts";

/** Where things stood before a step: enough to take it back and try it again. */
export interface Checkpoint {
  step: Step;
  mark: Mark;
  landed: number;
}

/** Runs the checks, and has the model try again while they fail. */
export async function checkAndRepair(task: Task, checkpoints: Checkpoint[]): Promise<void> {
  if ((await task.workspace.changes()).length === 0 && !task.options.test && !task.symptom) return;
  const broken = await verify(task);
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

async function verify(task: Task): Promise<Finding | undefined> {
  return task.checker.verify(
    task,
    (await task.workspace.changes()).map(({ path }) => path),
  );
}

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
    broken = await verify(task);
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

/** Spare drafts cost little model time but a run of the check each, so a slow check leaves room for fewer. */
const mostCheckingMs = 60_000;
/** Another place is tried only if it scored this share of the first. */
const plausible = 0.3;

/** A laptop reads about three tokens in the time that it writes one. */
const effortOf = ({ dialogue: { usage } }: Task) => usage.outputTokens + usage.newTokens / 3;

/** Tries other code for one step, and other places for it, until the checks pass. Each try starts from the same cached prompt. */
class Search {
  private readonly index: number;
  private readonly later: Step[];
  private readonly startingEffort: number;
  private checkingMs = 0;

  constructor(
    private readonly task: Task,
    checkpoints: Checkpoint[],
    private readonly from: Checkpoint & { step: CodeStep },
  ) {
    this.startingEffort = effortOf(task);
    this.index = checkpoints.indexOf(from);
    this.later = checkpoints.slice(this.index + 1).map(({ step }) => step);
  }

  async run(broken: Finding): Promise<boolean> {
    const { task } = this;
    const { step } = this.from;
    const drafting = task.drafts.get(keyOf(step));
    const first = drafting && { commission: drafting.commission, code: drafting.tried[0] };
    const { findings } = task.checker;
    // Any other check says nothing for the change: among many drafts, it would favour one that does nothing.
    const testsTheChange = broken.check.required && broken.before?.passed === false;
    if (!testsTheChange && drafting) drafting.spares = drafting.spares.filter((spare) => "code" in spare);
    if (await this.trySpares(step)) return true;

    const others = testsTheChange ? this.otherPlaces().slice(0, task.level.attempts - 1) : [];
    const redraws = Array.from({ length: task.level.attempts - others.length }, (_, index) => index + 1);
    const tries = [
      ...others.map((other) => ({ step: other, retry: { draw: 0 } })),
      ...redraws.map((draw) => ({ step, retry: { draw, note: broken.after?.cause } })),
    ];
    for (const { step, retry } of tries) {
      if (this.isSpent()) break;
      if ((await this.attempt(step, retry)) || (testsTheChange && (await this.trySpares(step)))) return true;
    }

    // The first draft is the likeliest to be what was asked for, even though the check objects to it.
    if (first?.code !== undefined && (!testsTheChange || step.action !== "edit")) {
      task.drafts.set(keyOf(step), { commission: first.commission, spares: [{ code: first.code }], tried: [] });
      await this.redo(step, { draw: Infinity, fromSpares: true });
    } else await this.takeBack();
    task.checker.findings = findings;
    return false;
  }

  private isSpent(): boolean {
    return this.checkingMs > mostCheckingMs || effortOf(this.task) - this.startingEffort > this.task.level.searchTokens;
  }

  private otherPlaces(): CodeStep[] {
    const { step } = this.from;
    const isThis = (other: Step) =>
      other.action === "edit" && step.action === "edit" && other.path === step.path && other.symbol === step.symbol;
    const options = this.task.aims?.find(({ options: [chosen] }) => chosen && isThis(chosen.step))?.options ?? [];
    const least = (options[0]?.place?.score ?? 0) * plausible;
    return options
      .slice(1)
      .filter(
        ({ place }) =>
          (place?.score ?? 0) >= least && (place?.code?.includes("\n") || place?.definition?.kind !== "value"),
      )
      .flatMap(({ step: other }) => (needsCode(other) ? { ...other, what: step.what } : []));
  }

  private async trySpares(step: CodeStep): Promise<boolean> {
    while (!this.isSpent() && this.task.drafts.get(keyOf(step))?.spares.length) {
      if (await this.attempt(step, { draw: 0, fromSpares: true })) return true;
    }
    return false;
  }

  private async attempt(step: CodeStep, retry: Retry): Promise<boolean> {
    if (step !== this.from.step && !retry.fromSpares)
      this.task.emit({
        type: "notice",
        level: "info",
        text: `Trying another place: ${describeStep({ ...step, what: "" })}`,
      });
    if (!(await this.redo(step, retry))) return false;
    const started = performance.now();
    const broken = await verify(this.task);
    this.checkingMs += performance.now() - started;
    return !broken;
  }

  /** False if the model came up with nothing new. */
  private async redo(step: CodeStep, retry: Retry): Promise<boolean> {
    const { task, index } = this;
    await this.takeBack();
    task.emit({ type: "phase", phase: "running" });
    try {
      await runStep(task, step, index, retry);
      for (const [offset, next] of this.later.entries())
        await runStep(task, next, index + 1 + offset, this.again(next, retry));
      return true;
    } catch (error) {
      if (error instanceof GaveUp) return false;
      throw error;
    }
  }

  /** A later step keeps its code while only spares are tried. */
  private again(step: Step, retry: Retry): Retry {
    const drafting = needsCode(step) ? this.task.drafts.get(keyOf(step)) : undefined;
    const code = drafting?.tried.at(-1);
    if (!drafting || code === undefined) return { draw: retry.draw };
    Object.assign(drafting, { tried: [], spares: [{ code }] });
    return retry;
  }

  private async takeBack(): Promise<void> {
    for (const { revert } of this.task.landed.splice(this.from.landed).reverse()) await revert?.();
    this.task.conversation.rewind(this.from.mark);
  }
}
