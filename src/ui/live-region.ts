import type { WriteStream } from "node:tty";
import { visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import { columnsOf } from "./paint.ts";
import { clip } from "./text.ts";

/** Marks, in a live line, where the cursor belongs. pi-tui's editor uses the same mark. */
export const cursorMark = "\x1b_pi:c\x07";

const [beginFrame, endFrame] = ["\x1b[?2026h", "\x1b[?2026l"];
const [hideCursor, showCursor] = ["\x1b[?25l", "\x1b[?25h"];
// From the second column, because tmux takes an erase from the screen's corner for `clear` and saves the page.
const eraseDown = "\r\x1b[2K\x1b[C\x1b[J\r";
const up = (rows: number) => (rows > 0 ? `\x1b[${rows}A` : "");
const right = (columns: number) => (columns > 0 ? `\x1b[${columns}C` : "");

/** The last few lines of the terminal, redrawn in place. Finished lines go above them, once, into the scrollback. */
export class LiveRegion {
  /** Widths of the live lines above the cursor, and its column: enough to find the top again after a resize. */
  private above: number[] = [];
  private column = 0;
  private drawn = "";

  constructor(private readonly output: WriteStream) {}

  draw(finished: string[], live: string[]): void {
    const columns = columnsOf(this.output);
    const lines = this.fitHeight(live);
    const frame = `${columns} ${lines.join("\n")}`;
    if (finished.length === 0 && frame === this.drawn) return;
    this.drawn = frame;

    const rewind = up(this.rowsAboveCursor(columns));
    const cursorRow = lines.findIndex((line) => line.includes(cursorMark));
    const shown = lines.map((line) => clip(line.replace(cursorMark, ""), columns));
    const beforeCursor = lines[cursorRow]?.split(cursorMark)[0] ?? "";
    // With nothing to type, the cursor waits on the first line, where no resize can lose it.
    this.above = shown.slice(0, Math.max(0, cursorRow)).map(visibleWidth);
    this.column = Math.min(visibleWidth(beforeCursor), columns - 1);
    const park = `\r${up(shown.length - 1 - this.above.length)}${right(this.column)}`;
    const cursor = cursorRow >= 0 || lines.length === 0 ? showCursor : "";
    const text = [...finished, ...(shown.length > 0 ? shown : [""])].join("\r\n");
    this.output.write(`${beginFrame}${hideCursor}${rewind}${eraseDown}${text}${park}${cursor}${endFrame}`);
  }

  clearScreen(): void {
    this.output.write("\x1b[H\x1b[2J");
    [this.above, this.column, this.drawn] = [[], 0, ""];
  }

  /** A line that scrolled off the top could never be erased. */
  private fitHeight(lines: string[]): string[] {
    const rows = Math.max(1, (this.output.rows || 24) - 1);
    const cursorRow = lines.findIndex((line) => line.includes(cursorMark));
    const first = Math.max(0, Math.min(lines.length - rows, cursorRow < 0 ? lines.length : cursorRow));
    return lines.slice(first, first + rows);
  }

  /** A window that has narrowed has folded the lines that were drawn in it. */
  private rowsAboveCursor(columns: number): number {
    const folded = this.above.reduce((rows, width) => rows + Math.max(1, Math.ceil(width / columns)), 0);
    return folded + Math.floor(this.column / columns);
  }
}
