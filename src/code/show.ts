import type { TextFile } from "../core/change.ts";
import { type Definition, definitionsOf } from "./definitions.ts";
import { blockOf, textOf } from "./editing/indent.ts";
import { readSource } from "./editing/source.ts";
import { contains, lineEnd, lineFinder, type Span, skipSpace, slice } from "./text.ts";

const LONGEST_SHOWN_DOC_LINES = 4;
const LONGEST_OUTLINE_LINE = 160;

export function isLongDoc(doc: string): boolean {
  return doc.split("\n").length > LONGEST_SHOWN_DOC_LINES;
}

/** What the model reads and rewrites: at the left margin, and without long docs, which an edit puts back. */
export async function showDefinition(file: TextFile, definition: Definition): Promise<string> {
  const source = await readSource(file);
  const lineAt = lineFinder(file.text);
  const hidden = new Set<number>();
  for (const { doc, docstring, end, kind } of source.definitions.filter((inner) => contains(definition, inner))) {
    // Markup is replaced as it stands, so nothing inside it would be put back.
    if (definition.kind === "element" && kind !== "element") continue;
    for (const span of [doc, docstring]) {
      if (!span || !isLongDoc(slice(file.text, span))) continue;
      const next = skipSpace(file.text, span.end);
      if (next >= end || next <= lineEnd(file.text, span.end)) continue;
      for (let line = lineAt(span.start); line < lineAt(next); line++) hidden.add(line);
    }
  }
  return textOf(blockOf(source, definition).filter((_, index) => !hidden.has(definition.startLine + index)));
}

/** A class as its fields and method signatures, or a file as its definitions' first lines, numbered. */
export async function showOutline(file: TextFile, definition?: Definition): Promise<string> {
  const lineAt = lineFinder(file.text);
  const depths = new Map([[definition?.parent, -1]]);
  const lines: string[] = [];
  for (const inner of await definitionsOf(file)) {
    const above = depths.get(inner.parent);
    if (above === undefined || (definition && !contains(definition, inner))) continue;
    if (above < 0 || (inner.kind !== "function" && inner.kind !== "key")) depths.set(inner.symbol, above + 1);
    const number = definition ? "" : `${lineAt(inner.head)}: `;
    lines.push(number + "  ".repeat(above + 1) + signatureOf(file.text, inner));
  }
  return lines.join("\n");
}

function signatureOf(text: string, { head, body, end, kind }: Definition): string {
  const header: Span = {
    start: head,
    end: kind === "function" && body ? body.start : Math.min(end, lineEnd(text, head)),
  };
  const line = slice(text, header)
    .replace(/(?<=:)\s+#.*$/s, "")
    .replace(/\s+/g, " ")
    .replace(/ ?\{? ?$/, "");
  return line.length > LONGEST_OUTLINE_LINE ? `${line.slice(0, LONGEST_OUTLINE_LINE)}…` : line;
}
