import { diffArrays } from "diff";
import { indentAt, linesOf, type Span, slice } from "../text.ts";
import type { Source } from "./source.ts";

/** Code moved to the left margin. A `fixed` line lies inside a string and never moves. */
export type Block = { text: string; fixed: boolean }[];

/** A stretch of code. Its margin is that of its `head`, since a comment above may be out of line. */
type Stretch = Span & { head?: number };

export function blockOf({ text, strings }: Pick<Source, "text" | "strings">, span: Stretch): Block {
  const indent = indentAt(text, span.head ?? span.start);
  const within = strings.filter(({ start, end }) => start < span.end && end > span.start);
  return linesOf(slice(text, span)).map((line, index) => {
    const at = span.start + line.start;
    const fixed = index > 0 && within.some(({ start, end }) => start < at && at < end);
    const moves = index > 0 && !fixed && line.text.startsWith(indent);
    return { text: moves ? line.text.slice(indent.length) : line.text, fixed };
  });
}

export function plainBlock(text: string): Block {
  return blockOf({ text, strings: [] }, { start: text.length - text.trimStart().length, end: text.trimEnd().length });
}

export function textOf(block: Block): string {
  return block.map(({ text }) => text).join("\n");
}

/** Rewrites the start or the end of a block. */
export function reworded(block: Block, change: (text: string) => string): Block {
  const lines = change(textOf(block)).split("\n");
  return lines.map((text, index) => ({ text, fixed: block[index + block.length - lines.length]?.fixed ?? false }));
}

/** The block as it stands at `indent`. Its first line is left bare, since it follows what is already there. */
export function indented(block: Block, indent: string): string {
  return block
    .map(({ text, fixed }, index) => (index === 0 || fixed || !text.trim() ? text : indent + text))
    .join("\n");
}

/** The new text for `span`. Lines that the block repeats keep their exact bytes, however oddly they were indented. */
export function inPlaceOf(source: Source, span: Stretch, block: Block): string {
  const old = blockOf(source, span);
  const fitted = restyled(source, block, old);
  const before = slice(source.text, span).split("\n");
  const after = indented(fitted, indentAt(source.text, span.head ?? span.start)).split("\n");
  const comparator = (a: Block[number], b: Block[number]) => a.text === b.text && a.fixed === b.fixed;
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(old, fitted, { comparator, maxEditLength: 2000 }) ?? []) {
    for (let step = 0; step < count && !added && !removed; step++) {
      if (from + step > 0 && to + step > 0) after[to + step] = before[from + step] ?? "";
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return after.join("\n");
}

/** Converts a block to the file's step of indentation, unless it has the step of the code that it replaces. */
export function restyled(source: Source, block: Block, old: Block = []): Block {
  if (["yaml", "toml", "ini"].includes(source.language)) return block;
  const [from, to] = [stepOf(block), stepOf(old) ?? stepOfFile(source)];
  if (!from || from === to) return block;
  const steps = new RegExp(`^(?:${from})+`);
  return block.map(({ text, fixed }) => ({
    text: fixed ? text : text.replace(steps, (indent) => to.repeat(indent.length / from.length)),
    fixed,
  }));
}

export function stepOfFile({ text, strings, language }: Source): string {
  const usual = language === "go" ? "\t" : /^(python|rust|java|c|cpp|c-sharp|php)$/.test(language) ? "    " : "  ";
  return stepOf(blockOf({ text, strings }, { start: 0, end: Math.min(text.length, 20_000) })) ?? usual;
}

const OPENS_BLOCK = /[{:>]$|\b(do|then)( \|.*\|)?$|^\s*(def|class|module) [^,]*$/;

/** One level of indentation: the commonest step after a line that opens a block, and the smaller of equals. */
function stepOf(block: Block): string | undefined {
  const lines = block
    .filter(({ text, fixed }) => !fixed && /^\s*[^\s*#/]/.test(text))
    .map(({ text }) => text.trimEnd());
  const steps = lines.flatMap((line, index) => {
    const above = lines[index - 1] ?? "";
    const [outer, inner] = [indentAt(above, 0), indentAt(line, 0)];
    const step = inner.startsWith(outer) && OPENS_BLOCK.test(above) ? inner.slice(outer.length) : "";
    return /^(\t| {1,8})$/.test(step) ? [step] : [];
  });
  return commonest(steps.sort());
}

export function commonest<T>(values: T[]): T | undefined {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
