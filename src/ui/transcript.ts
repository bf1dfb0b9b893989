import type { AgentEvent, Place } from "../core/event.ts";
import { describeStep, type Plan, type Step, type StepState } from "../core/plan.ts";
import { printable } from "../core/printable.ts";
import { renderDiff } from "./diff-view.ts";
import { paint } from "./paint.ts";
import { hang, oneLine } from "./text.ts";

/** Where finished lines go. */
export interface Page {
  readonly columns: number;
  print(text: string): void;
}

export const stepMarks: Record<StepState, string> = {
  done: paint.green("✓"),
  failed: paint.red("✗"),
  skipped: paint.dim("-"),
};

const mostPlaces = 8;

/** Turns a task's progress into finished lines, for every front end. The reply and the report are not its part. */
export class Transcript {
  private steps: Step[] = [];

  constructor(private readonly page: Page) {}

  show(event: AgentEvent): void {
    switch (event.type) {
      case "gathered":
        if (event.places.length > 0) this.item(paint.dim("·"), paint.dim(`Read ${placesText(event.places)}`));
        break;
      case "plan":
        this.steps = event.plan.steps;
        this.block(planText(event.plan, this.page.columns));
        break;
      case "change":
        this.block(renderDiff(event.change, this.page.columns));
        break;
      case "tool-finished":
        if (event.summary)
          this.item(event.ok ? paint.dim("·") : paint.yellow("!"), paint.dim(printable(event.summary)));
        break;
      case "step-finished": {
        const step = this.steps[event.index];
        const text = step && `${event.index + 1}. ${printable(describeStep(step))}`;
        if (text) this.item(stepMarks[event.state], event.state === "skipped" ? paint.dim(`${text} (skipped)`) : text);
        break;
      }
      case "check-finished": {
        const text = printable(`${event.check.command}: ${event.summary}`);
        if (event.baseline) this.item(paint.dim("·"), paint.dim(`Before any change, ${text}`));
        else this.item(stepMarks[event.passed ? "done" : "failed"], text);
        break;
      }
      case "notice":
        this.page.print(noticeText(event.level, event.text, this.page.columns));
        break;
      case "result":
        this.steps = [];
    }
  }

  private item(mark: string, text: string): void {
    this.page.print(hang(`${mark} `, text, this.page.columns));
  }

  private block(text: string): void {
    for (const part of ["", text, ""]) this.page.print(part);
  }
}

function noticeText(level: "info" | "warning", text: string, width: number): string {
  const [mark, style] = level === "info" ? ["·", paint.dim] : ["!", paint.yellow];
  return hang(`${style(mark)} `, level === "info" ? style(printable(text)) : printable(text), width);
}

function placesText(places: Place[]): string {
  const names = places.map(({ path, symbol, startLine, endLine }) =>
    symbol ? `${symbol} (${path}:${startLine})` : `${path}:${startLine}-${endLine}`,
  );
  const more = names.length > mostPlaces ? ` and ${names.length - mostPlaces} more` : "";
  return oneLine(names.slice(0, mostPlaces).join(", ") + more);
}

/** All that a yes to the plan would allow. */
function planText({ steps, files, checks, network }: Plan, width: number): string {
  const own = new Set(steps.flatMap(pathsOf));
  const others = files.filter((file) => !own.has(file));
  const notes = [
    ...(others.length > 0 ? [["Also edits", others.join(", ")]] : []),
    ...network.map((command) => ["Uses the network", command]),
    ...checks.map(({ command, cwd }) => ["Check", cwd ? `${command} (in ${cwd})` : command]),
  ];
  return [
    paint.bold("Plan"),
    ...steps.map((step, index) => hang(`  ${paint.cyan(`${index + 1}.`)} `, printable(describeStep(step)), width)),
    ...notes.map(([label, text = ""]) => hang("  ", `${paint.dim(`${label}:`)} ${printable(text)}`, width)),
  ].join("\n");
}

function pathsOf(step: Step): string[] {
  if (step.action === "move") return [step.path, step.to];
  return "path" in step ? [step.path] : [];
}
