import type { AgentEvent } from "../core/event.ts";
import { paint } from "./paint.ts";
import type { Page } from "./transcript.ts";

/** Text on its way to a page. */
export interface Prose {
  push(text: string): void;
  end(): void;
}

/** Prints what the model says as it says it, and then whatever the result adds to that. */
export class Reply {
  private said = "";
  private open = false;

  constructor(
    private readonly page: Page,
    private readonly prose: Prose,
  ) {}

  show(event: AgentEvent): void {
    if (event.type === "delta" && event.kind === "prose") {
      this.write(event.text);
      this.said += event.text;
    } else if (event.type === "model-started") {
      if (this.close()) this.page.print(paint.dim("· The reply broke off, and starts again."));
      this.said = "";
    } else if (event.type === "model-finished" || event.type === "notice") {
      this.close();
    } else if (event.type === "result") {
      this.close();
      this.write(event.status === "answered" ? unsaid(event.text, this.said) : event.text);
      this.close();
      this.said = "";
    }
  }

  hasSaid(text: string): boolean {
    return unsaid(text, this.said).trim() === "";
  }

  /** False if nothing was being written. */
  close(): boolean {
    if (!this.open) return false;
    this.open = false;
    this.prose.end();
    this.page.print("");
    return true;
  }

  private write(text: string): void {
    if (!this.open && !text.trim()) return;
    if (!this.open) this.page.print("");
    this.open = true;
    this.prose.push(text);
  }
}

/** An answer repeats what was streamed, less any filler, and may end with the program's notes on it. */
function unsaid(answer: string, said: string): string {
  const lines = answer.split("\n");
  const last = lines.findLastIndex((line) => line.trim() && said.includes(line.trim()));
  return lines.slice(last + 1).join("\n");
}
