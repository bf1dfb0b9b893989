import { visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import Table from "cli-table3";
import { paint } from "./paint.ts";
import { clip, oneLine } from "./text.ts";

export interface Column {
  title: string;
  /** Left out, rightmost first, when the window is narrow. */
  droppable?: boolean;
  align?: "right";
}

const gap = 2;
/** Columns are dropped before text is cut shorter than this. */
const readableWidth = 28;
const borders = ["top", "top-mid", "top-left", "top-right", "bottom", "bottom-mid", "bottom-left", "bottom-right"];
const rules = ["left", "left-mid", "mid", "mid-mid", "right", "right-mid"];
const chars = { ...Object.fromEntries([...borders, ...rules].map((name) => [name, ""])), middle: " ".repeat(gap) };

/** One line a row, within `width`. Cells are plain text and may be untrusted. */
export function renderTable(columns: Column[], rows: string[][], width: number): string {
  const cells = rows.map((row) => row.map(oneLine));
  const shown = fit(
    columns.map((column, index) => ({
      ...column,
      index,
      width: cells.reduce((widest, row) => Math.max(widest, visibleWidth(row[index] ?? "")), column.title.length || 1),
    })),
    width,
  );
  const line = (row: string[]) => {
    // A table a row: cli-table3 lays out in quadratic time, and the widths are known already.
    const table = new Table({
      chars,
      colWidths: shown.map((column) => column.width),
      colAligns: shown.map((column) => column.align ?? "left"),
      style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
    });
    table.push(shown.map((column) => clip(row[column.index] ?? "", column.width)));
    return table.toString().trimEnd();
  };
  return [paint.bold(line(columns.map(({ title }) => title))), ...cells.map(line)].join("\n");
}

function fit<Sized extends Column & { width: number }>(columns: Sized[], width: number): Sized[] {
  const totalWith = (cap: number) => columns.reduce((sum, column) => sum + Math.min(cap, column.width) + gap, -gap);
  const droppable = columns.findLast((column) => column.droppable);
  if (droppable && totalWith(readableWidth) > width) {
    return fit(
      columns.filter((column) => column !== droppable),
      width,
    );
  }
  let cap = Math.max(1, width);
  while (cap > 1 && totalWith(cap) > width) cap--;
  return columns.map((column) => ({ ...column, width: Math.min(cap, column.width) }));
}
