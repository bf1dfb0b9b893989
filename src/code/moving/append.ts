import type { Definition } from "../definitions.ts";
import { blockOf } from "../editing/indent.ts";
import { insertAt, removeSpan } from "../editing/layout.ts";
import { membersOf, rewritten, type Source } from "../editing/source.ts";
import { applyEdits, contains, type Span, slice } from "../text.ts";

const TAIL =
  /^(if\W+(__name__|require\.main)|module\.exports\s*=|export default [\w$]+;?$|#\[cfg\(test\)\]\n\s*mod \w+ \{)/m;

/** The file with the definitions of `code` at its end, but above what runs, exports or tests it, and above `firstUse`. */
export async function withDefinitions(file: Source, code: Source, firstUse?: Span): Promise<Source> {
  const user = firstUse && membersOf(file, undefined).find((top) => contains(top, firstUse));
  const lineOfUse = firstUse && file.text.slice(0, firstUse.end).search(/^[^\s)\]}].*(\n([\s)\]}].*)?)*$(?![\s\S])/m);
  const starts = [file.text.search(TAIL), user?.start ?? lineOfUse ?? -1].filter((start) => start >= 0);
  const start = Math.min(...starts);
  const before = starts.length > 0 ? { kind: "function" as const, start, end: file.text.length } : undefined;
  const block = blockOf(code, { start: 0, end: code.text.length });
  const kind = code.definitions.length === 1 ? code.definitions[0]?.kind : undefined;
  return rewritten(file, applyEdits(file.text, insertAt(file, { before }, block, kind ?? "function")));
}

/** The text of several definitions, spaced as they were where they were neighbours. */
export function joined(
  { text, language }: Source,
  moved: Definition[],
  write = (each: Definition) => slice(text, each),
): string {
  const pieces = distinct(moved).map((each, index, all) => {
    const gap = text.slice(all[index - 1]?.end ?? each.start, each.start);
    return (gap.trim() ? (language === "python" ? "\n\n\n" : "\n\n") : gap) + write(each);
  });
  return pieces.join("");
}

/** The definitions of one statement share its span. */
function distinct<T extends Span>(spans: T[]): T[] {
  return spans.filter(({ start }, index) => start !== spans[index - 1]?.start);
}

/** The text without these spans, each replaced by its `text` if it has one. */
export function without(text: string, spans: (Span & { text?: string })[]): string {
  return distinct(spans).reduceRight(
    (rest, span) => applyEdits(rest, [span.text ? { ...span, text: span.text } : removeSpan(rest, span)]),
    text,
  );
}

export function isAtMargin(text: string, { start }: Span): boolean {
  return start === 0 || text[start - 1] === "\n";
}
