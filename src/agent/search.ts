import { describeStep, type Step } from "../core/plan.ts";
import { type CodeStep, needsCode } from "./calling/caller.ts";
import type { Finding } from "./checker.ts";
import { GaveUp, type Task } from "./context.ts";
import type { Retry } from "./loop.ts";
import type { Checkpoint } from "./repair.ts";
import { runStep } from "./steps.ts";
import { keyOf } from "./writing/drafts.ts";

/** Spare drafts cost little model time but a run of the check each, so a slow check leaves room for fewer. */
const mostCheckingMs = 40_000;
/** Another place is tried only if it scored this share of the first. */
const plausible = 0.3;

/** A laptop reads about three tokens in the time that it writes one. */
const effortOf = ({ dialogue: { usage } }: Task) => usage.outputTokens + usage.newTokens / 3;

/** Tries other code for one step, and other places for it, until the checks pass. Each try starts from the same cached prompt. */
export class Search {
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
    // The words alone gave this edit, so another that pleased the check would not be what they ask.
    if (!testsTheChange && first?.commission.ready !== undefined && first.code === first.commission.ready) return false;
    if (!testsTheChange && drafting) drafting.spares = drafting.spares.filter((spare) => "code" in spare);
    if (await this.trySpares(step)) return true;

    const others = testsTheChange ? this.otherPlaces().slice(0, task.level.attempts - 1) : [];
    // With nothing to judge them by, further drafts seldom do better than the second.
    const mostRedraws = task.level.attempts - (testsTheChange ? others.length : 2);
    const redraws = Array.from({ length: mostRedraws }, (_, index) => index + 1);
    const tries = [
      ...others.map((other) => ({ step: other, retry: { draw: 0 } })),
      ...redraws.map((draw) => ({ step, retry: { draw, note: broken.after?.cause } })),
    ];
    for (const { step, retry } of tries) {
      if (this.isSpent()) break;
      if ((await this.attempt(step, retry)) || (testsTheChange && (await this.trySpares(step)))) return true;
    }

    // The first draft is the likeliest to be what was asked for, even though the check objects to it.
    const keepsFirst = !testsTheChange || step.action !== "edit";
    if (first?.code !== undefined && keepsFirst) {
      task.drafts.set(keyOf(step), { commission: first.commission, spares: [{ code: first.code }], tried: [] });
      task.emit({ type: "notice", level: "info", text: "No other draft passed. Back to the first." });
      await this.redo(step, { draw: Infinity, fromSpares: true });
    } else await this.takeBack();
    task.checker.findings = findings;
    if (!keepsFirst) await task.checker.restate(task);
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
    if (!retry.fromSpares) {
      const other = step === this.from.step ? "draft." : `place: ${describeStep({ ...step, what: "" })}`;
      this.task.emit({ type: "notice", level: "info", text: `Taking that back, and trying another ${other}` });
    }
    if (!(await this.redo(step, retry))) return false;
    const started = performance.now();
    const broken = await this.task.checker.verify(this.task);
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
