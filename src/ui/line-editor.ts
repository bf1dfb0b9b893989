import { Editor } from "@earendil-works/pi-tui/dist/components/editor.js";
import { matchesKey } from "@earendil-works/pi-tui/dist/keys.js";
import type { TUI } from "@earendil-works/pi-tui/dist/tui.js";
import { printable } from "../core/printable.ts";
import { type Input, pasteMarks } from "./key-reader.ts";
import { listTheme } from "./menu.ts";
import { paint } from "./paint.ts";
import { isCancel, type Screen } from "./screen.ts";
import { hang } from "./text.ts";

/** pi-tui cannot wrap a wide character in less. */
const narrowest = 4;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the escapes around pi-tui's painted cursor
const paintedCursor = /\x1b\[[70]m/g;

/** pi-tui's editor after a label, with no frame, and with the terminal's own cursor. */
export class LineEditor extends Editor {
  constructor(private readonly label: string) {
    // Without its own dropdown, the editor asks its host only for the height.
    const host = { terminal: { rows: 40 } } as TUI;
    super(host, { borderColor: (rule) => rule.replaceAll("─", "").trim(), selectList: listTheme });
    this.focused = true;
  }

  handle({ key, paste }: Input): void {
    this.handleInput(key ?? pasteMarks.start + printable(paste.replace(/\r\n?/g, "\n")) + pasteMarks.end);
  }

  override render(width: number): string[] {
    const [above, ...rows] = super.render(Math.max(narrowest, width - this.label.length));
    const below = rows.pop();
    const more = (note?: string) => (note ? [paint.dim(note)] : []);
    const lines = [...more(above), ...rows.map((row) => row.replace(paintedCursor, "").trimEnd()), ...more(below)];
    return lines.map((line, index) => (index === 0 ? this.prefix : " ".repeat(this.label.length)) + line);
  }

  /** What was entered, as it stays in the scrollback. */
  echo(text: string, width: number): string {
    return hang(this.prefix, printable(text), width);
  }

  private get prefix(): string {
    return paint.bold.cyan(this.label);
  }
}

/** Undefined after Esc, after Ctrl+C, which also stops the work that asked, or when nothing was written. */
export async function readText(screen: Screen, label: string, signal: AbortSignal, start = "") {
  const editor = new LineEditor(label);
  editor.setText(printable(start));
  const hint = paint.dim(`Enter sends · ${start ? "Ctrl+J adds a line · " : ""}Esc cancels`);
  const text = await screen.ask<string>((done) => {
    editor.onSubmit = done;
    return {
      render: (width) => [...editor.render(width), hint],
      handle(input) {
        if (matchesKey(input.key ?? "", "ctrl+c")) screen.interrupt();
        if (isCancel(input.key ?? "")) done();
        else editor.handle(input);
      },
    };
  }, signal);
  if (text) screen.print(editor.echo(text, screen.columns));
  screen.print("");
  return text || undefined;
}
