import type { AgentEvent, Place } from "../core/event.ts";
import type { ToolCall } from "../core/message.ts";
import { isAtOrUnder } from "../core/paths.ts";
import { describeStep, type Plan, type Step, type StepState } from "../core/plan.ts";
import { printable } from "../core/printable.ts";
import { renderDiff } from "./diff-view.ts";
import { paint } from "./paint.ts";
import { RequestView } from "./request-view.ts";
import { clip, fewOnOneLine, hang, oneLine, revealed } from "./text.ts";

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
const mostLines = { alone: 60, inPassing: 5 };

/** Turns a task's progress into finished lines, for every front end. The reply and the report are not its part. */
export class Transcript {
  private steps: Step[] = [];
  private call?: ToolCall;
  /** A diff says all that the summary of its tool would. */
  private diffShown = false;
  private readonly requests = new RequestView();

  constructor(private readonly page: Page) {}

  show(event: AgentEvent): void {
    switch (event.type) {
      case "request":
      case "sent":
        this.block(this.requests.render(event));
        break;
      case "gathered":
        if (event.places.length > 0) this.item(paint.dim("·"), paint.dim(`Read ${placesText(event.places)}`));
        break;
      case "plan":
        this.steps = event.plan.steps;
        this.block(planText(event.plan, this.page.columns));
        break;
      case "change":
        this.diffShown = true;
        this.block(renderDiff(event.change, this.page.columns));
        break;
      case "tool-started":
        this.call = event.call;
        this.diffShown = false;
        break;
      case "tool-finished":
        if (event.ok && this.diffShown) break;
        this.item(event.ok ? paint.dim("·") : paint.yellow("!"), paint.dim(outcomeText(event.summary, this.call)));
        if (event.printed) this.page.print(printedText(event.printed, this.linesPrinted, this.page.columns));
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

  /** A plan that is one command is there for what it prints. */
  private get linesPrinted(): number {
    return this.steps.length === 1 && this.steps[0]?.action === "shell" ? mostLines.alone : mostLines.inPassing;
  }

  private item(mark: string, text: string): void {
    this.page.print(hang(`${mark} `, text, this.page.columns));
  }

  private block(text: string): void {
    for (const part of ["", text, ""]) this.page.print(part);
  }
}

/** "exit code 0" or "3 matching lines" means little without the command or the query. */
function outcomeText(summary: string, call?: ToolCall): string {
  const subject = call?.args.command ?? call?.args.query;
  // A summary that is the first line of a refusal may lead into lines that only the model gets.
  const text = printable(summary).replace(/:$/, ".");
  if (typeof subject !== "string" || summary.includes(subject)) return text;
  return `${call?.name === "shell" ? "$" : call?.name} ${oneLine(subject)}: ${text}`;
}

function printedText(printed: string, most: number, width: number): string {
  const lines = printable(printed).replaceAll("\t", "    ").split("\n");
  const shown = lines.length > most ? ["…", ...lines.slice(-most)] : lines;
  return shown.map((line) => clip(`${paint.dim("  │")} ${line}`, width)).join("\n");
}

function noticeText(level: "info" | "warning", text: string, width: number): string {
  const [mark, style] = level === "info" ? ["·", paint.dim] : ["!", paint.yellow];
  return hang(`${style(mark)} `, level === "info" ? style(printable(text)) : printable(text), width);
}

function placesText(places: Place[]): string {
  const names = places.map(({ path, symbol, startLine, endLine }) =>
    symbol ? `${symbol} (${path}:${startLine})` : `${path}:${startLine}-${endLine}`,
  );
  return fewOnOneLine(names, mostPlaces);
}

/** All that a yes to the plan would allow. */
export function planText({ steps, files, checks, network }: Plan, width: number): string {
  const own = steps.flatMap(pathsOf);
  const others = files.filter((file) => !own.some((path) => isAtOrUnder(file, path)));
  const notes = [
    ...(others.length > 0 ? [["Also edits", others.join(", ")]] : []),
    ...network.map((command) => ["Uses the network", command]),
    ...checks.map(({ command, cwd }) => ["Check", cwd ? `${command} (in ${cwd})` : command]),
  ];
  return [
    paint.bold("Plan"),
    ...steps.map((step, index) => hang(`  ${paint.cyan(`${index + 1}.`)} `, revealed(describeStep(step)), width)),
    ...notes.map(([label, text = ""]) => hang("  ", `${paint.dim(`${label}:`)} ${revealed(text)}`, width)),
  ].join("\n");
}

function pathsOf(step: Step): string[] {
  if (step.action === "move") return [step.path, step.to];
  return "path" in step ? [step.path] : [];
}
