import type { AgentEvent, Phase } from "../core/event.ts";
import type { ToolCall } from "../core/message.ts";
import { addUsage, noUsage } from "../core/model.ts";
import { describeStep, type Step, type StepState } from "../core/plan.ts";
import { estimateTokens } from "../core/tokens.ts";
import { tokensText } from "./ledger.ts";
import { paint } from "./paint.ts";
import { clip, oneLine, shortTime, subjectOf } from "./text.ts";
import { stepMarks } from "./transcript.ts";

const phaseNames: Record<Phase, string> = {
  gathering: "Gathering",
  planning: "Planning",
  answering: "Answering",
  running: "Working",
  checking: "Checking",
};
const shownSteps = 6;
const previewCharacters = 400;

/** What a running task is doing right now: the live lines under the transcript. */
export class Activity {
  private readonly started: number;
  private phase = "Starting";
  private doing = "";
  private usage = noUsage;
  private streamedTokens = 0;
  private preview = "";
  private proposed: Step[] = [];
  private steps: { text: string; state?: StepState | "running" }[] = [];

  constructor(
    private readonly clock: () => number,
    private readonly hint: string,
  ) {
    this.started = clock();
  }

  record(event: AgentEvent): void {
    if (event.type === "delta" && event.kind !== "prose") {
      this.streamedTokens += Math.max(1, estimateTokens(event.text));
      this.doing = event.kind === "thinking" ? "thinking" : "writing";
      if (event.kind === "words") this.preview = "";
      else if (event.kind !== "call") this.preview = (this.preview + event.text).slice(-previewCharacters);
    } else if (event.type === "phase") this.phase = phaseNames[event.phase];
    else if (event.type === "plan") [this.proposed, this.steps] = [event.plan.steps, []];
    else if (event.type === "step-started") this.mark(event.index, "running");
    else if (event.type === "step-finished") this.mark(event.index, event.state);
    else if (event.type === "model-started") this.turnTo("reading");
    else if (event.type === "tool-started") this.turnTo(callText(event.call));
    else if (event.type === "check-started") this.turnTo(event.check.command);
    else if (event.type === "tool-finished" || event.type === "check-finished") this.turnTo("");
    else if (event.type === "model-finished") {
      this.usage = addUsage(this.usage, event.usage);
      this.turnTo("");
    }
  }

  render(width: number, spinner: string, stopping: boolean): string[] {
    const streaming = { ...noUsage, outputTokens: this.streamedTokens, estimated: this.streamedTokens > 0 };
    const facts = [shortTime(this.clock() - this.started), `${tokensText(addUsage(this.usage, streaming))} tokens`];
    if (this.doing) facts.push(clip(oneLine(this.doing), Math.max(20, width - 56)));
    if (width >= 60 && !stopping) facts.push(this.hint);
    const status = `${spinner} ${stopping ? "Stopping" : this.phase} ${paint.dim(facts.join(" · "))}`;
    const lastLine = this.preview.trimEnd().split("\n").at(-1)?.trim();
    const preview = lastLine ? [`  ${paint.dim(oneLine(lastLine).slice(-Math.max(1, width - 3)))}`] : [];
    return [status, ...this.stepLines(), ...preview];
  }

  private stepLines(): string[] {
    const current = this.steps.findLastIndex(({ state }) => state !== undefined);
    const first = Math.max(0, Math.min(current - 2, this.steps.length - shownSteps));
    const lines = this.steps.slice(first, first + shownSteps).map(({ text, state }) => {
      if (state === "running") return `  ${paint.cyan("▸")} ${text}`;
      return `  ${state ? stepMarks[state] : paint.dim("○")} ${paint.dim(text)}`;
    });
    const later = this.steps.length - first - shownSteps;
    return later > 0 ? [...lines, paint.dim(`    and ${later} more`)] : lines;
  }

  private mark(index: number, state: StepState | "running"): void {
    if (this.steps.length === 0) {
      this.steps = this.proposed.map((step, at) => ({ text: `${at + 1}. ${oneLine(describeStep(step))}` }));
    }
    const step = this.steps[index];
    if (step) step.state = state;
  }

  private turnTo(doing: string): void {
    [this.doing, this.preview, this.streamedTokens] = [doing, "", 0];
  }
}

function callText(call: ToolCall): string {
  return `${call.name} ${subjectOf(call)?.slice(0, previewCharacters) ?? ""}`.trimEnd();
}
