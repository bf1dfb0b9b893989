import type { AgentEvent } from "../core/event.ts";
import { addUsage, noUsage, type Usage } from "../core/model.ts";
import { describeStep, type Step } from "../core/plan.ts";
import type { Status } from "../core/result.ts";
import { shortCount } from "./text.ts";

export interface Cost {
  label: string;
  isStep: boolean;
  usage: Usage;
  ms: number;
}

export interface TaskCost {
  task: string;
  status?: Status;
  /** Planning, each step, and checking. */
  parts: Cost[];
}

export const tokensOf = (usage: Usage) => usage.promptTokens + usage.outputTokens;
export const tokensText = (usage: Usage) => `${usage.estimated ? "~" : ""}${shortCount(tokensOf(usage))}`;
export const sumOf = (costs: Cost[]) => costs.reduce((sum, { usage }) => addUsage(sum, usage), noUsage);

/** What each task and step has cost since freeai started. */
export class Ledger {
  readonly tasks: TaskCost[] = [];
  /** The latest call, and the window of the model that answered it. */
  latest?: { usage: Usage; model: string; window: number };
  private model = { model: "", window: 0 };
  private steps: Step[] = [];
  private part?: Cost;
  private inStep = false;
  private time = 0;

  constructor(private readonly clock: () => number = Date.now) {}

  get total(): Usage {
    return sumOf(this.tasks.flatMap(({ parts }) => parts));
  }

  record(event: AgentEvent): void {
    const now = this.clock();
    if (this.part && event.type !== "task") this.part.ms += now - this.time;
    this.time = now;
    const task = this.tasks.at(-1);
    switch (event.type) {
      case "task":
        this.tasks.push({ task: event.task, parts: [] });
        this.model = { model: event.model, window: event.window };
        this.steps = [];
        this.inStep = false;
        this.turnTo("Planning");
        break;
      case "plan":
        this.steps = event.plan.steps;
        break;
      case "step-started": {
        const step = this.steps[event.index];
        this.inStep = true;
        this.turnTo(step ? `${event.index + 1}. ${describeStep(step)}` : "Working");
        break;
      }
      case "step-finished":
        this.inStep = false;
        break;
      case "phase":
        if (event.phase === "planning") this.turnTo("Planning");
        else if (event.phase === "answering") this.turnTo("Answering");
        else if (event.phase === "checking" && !this.inStep) this.turnTo("Checks and repairs");
        break;
      case "model-finished":
        if (this.part) this.part.usage = addUsage(this.part.usage, event.usage);
        this.latest = { usage: event.usage, ...this.model };
        break;
      case "result":
        if (task && this.part) task.status = event.status;
        this.part = undefined;
    }
  }

  private turnTo(label: string): void {
    const parts = this.tasks.at(-1)?.parts ?? [];
    this.part = parts.find((part) => part.label === label) ?? { label, isStep: this.inStep, usage: noUsage, ms: 0 };
    if (!parts.includes(this.part)) parts.push(this.part);
  }
}
