import { blockOf } from "../editing/indent.ts";
import { insertAt, removeSpan } from "../editing/layout.ts";
import { membersOf, rewritten, type Source } from "../editing/source.ts";
import { applyEdits, contains, type Span, startsLine } from "../text.ts";

const TAIL =
  /^(if\W+(__name__|require\.main)|module\.exports\s*=|export default [\w$]+;?$|#\[cfg\(test\)\]\n\s*mod \w+ \{)/m;

/** The file with the definitions of `code` at its end, but above what runs, exports or tests it, and above `firstUse`. */
export async function withDefinitions(file: Source, code: Source, firstUse?: Span): Promise<Source> {
  let result = file;
  const user = firstUse && membersOf(file, undefined).find((top) => contains(top, firstUse));
  const lineOfUse = firstUse && file.text.slice(0, firstUse.end).search(/^[^\s)\]}].*(\n([\s)\]}].*)?)*$(?![\s\S])/m);
  const starts = [file.text.search(TAIL), user?.start ?? lineOfUse ?? -1].filter((start) => start >= 0);
  const tail = starts.length > 0 ? file.text.length - Math.min(...starts) : undefined;
  for (const definition of membersOf(code, undefined)) {
    const { length } = result.text;
    const before = tail === undefined ? undefined : { kind: "function" as const, start: length - tail, end: length };
    const edits = insertAt(result, { before }, blockOf(code, definition), definition.kind);
    result = await rewritten(result, applyEdits(result.text, edits));
  }
  return result;
}

/** The text without these spans, each replaced by its `text` if it has one. */
export function without(text: string, spans: (Span & { text?: string })[]): string {
  return spans.reduceRight(
    (rest, span) => applyEdits(rest, [span.text ? { ...span, text: span.text } : removeSpan(rest, span)]),
    text,
  );
}

export function isAtMargin(text: string, { start }: Span): boolean {
  return startsLine(text, start) && (start === 0 || text[start - 1] === "\n");
}
