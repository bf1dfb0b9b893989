import { type StructuredPatchHunk, structuredPatch } from "diff";
import { estimateTokens } from "../core/tokens.ts";

export interface Row {
  mark: "+" | "-" | " ";
  /** In the new file. A removed row has the number of the line that now stands in its place. */
  line: number;
  text: string;
}

/** As much of one file's diff as a model is shown at once. */
export interface Piece {
  path: string;
  rows: Row[];
  /** The lines that a finding may cite, with their text: the new ones, and those where something was only removed. */
  citable: Map<number, string>;
}

const longestRow = 240;
/** Past this many changed lines, comparing takes long and reviewing would take a laptop hours. */
export const mostChangedLines = 5000;

/** Undefined if too much has changed. A piece ends between hunks where it can. */
export function piecesOf(path: string, before: string, after: string, maxTokens: number): Piece[] | undefined {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: mostChangedLines });
  if (!patch) return undefined;
  const lines = after.replace(/\n$/, "").split("\n");
  const groups: Row[][] = [];
  let left = 0;
  for (const rows of patch.hunks.map((hunk) => rowsOf(hunk, lines.length))) {
    if (costOf(rows) > left) left = 0;
    for (const row of rows) {
      if (costOf([row]) > left) {
        groups.push([]);
        left = maxTokens;
      }
      groups.at(-1)?.push(row);
      left -= costOf([row]);
    }
  }
  return groups
    .map((rows) => ({
      path,
      rows,
      citable: new Map(citableIn(rows).map((line) => [line, clip(lines[line - 1] ?? "")])),
    }))
    .filter(({ citable }) => citable.size > 0);
}

export function pieceText({ path, rows }: Piece): string {
  const shown = rows.map(
    (row, index) => `${row.line > (rows[index - 1] ?? row).line + 1 ? "...\n" : ""}${rowText(row)}`,
  );
  return [path, ...shown].join("\n");
}

function rowsOf({ newStart, lines }: StructuredPatchHunk, lastLine: number): Row[] {
  let next = Math.max(newStart, 1);
  return lines.flatMap((text): Row[] => {
    const mark = text[0];
    if (mark !== "+" && mark !== "-" && mark !== " ") return [];
    return [{ mark, line: mark === "-" ? Math.min(next, lastLine) : next++, text: clip(text.slice(1)) }];
  });
}

function citableIn(rows: Row[]): number[] {
  return rows.filter(({ mark, text }) => mark !== " " && text.trim()).map(({ line }) => line);
}

const clip = (text: string) => (text.length > longestRow ? `${text.slice(0, longestRow)}…` : text);
const costOf = (rows: Row[]) => rows.reduce((sum, row) => sum + estimateTokens(rowText(row)) + 1, 0);

function rowText({ mark, line, text }: Row): string {
  return `${mark === "-" ? " ".repeat(String(line).length) : line} ${mark} ${text}`;
}
