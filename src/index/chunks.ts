import { type Definition, definitionsOf } from "../code/definitions.ts";
import type { TextFile } from "../core/change.ts";
import type { Place } from "../core/event.ts";

/** A definition, a section of a document, or a run of lines that belong to neither. */
export interface Chunk extends Place {
  /** Empty for a run of lines. */
  name: string;
  kind: Definition["kind"] | "lines";
  /** Without the text of its members, so that a word counts for the smallest definition around it. */
  text: string;
}

const windowLines = 30;

export async function chunksOf(file: TextFile): Promise<Chunk[]> {
  // One file that defeats its parser, by nesting too deep for instance, is still found by its lines.
  const definitions = await definitionsOf(file).catch(() => []);
  const members = membersBySymbol(definitions);
  const chunks = definitions.map((definition): Chunk => {
    const { name, symbol, kind, startLine, endLine } = definition;
    const text = textAround(file.text, definition, members.get(symbol) ?? []);
    return { path: file.path, name, symbol, kind, startLine, endLine, text };
  });

  const lines = file.text.split("\n");
  let next = 1;
  for (const { startLine, endLine } of [...definitions, { startLine: lines.length + 1, endLine: 0 }]) {
    for (const window of windowsOf(file.path, lines, next, startLine - 1)) chunks.push(window);
    next = Math.max(next, endLine + 1);
  }
  return chunks;
}

function membersBySymbol(definitions: Definition[]): Map<string, Definition[]> {
  const members = new Map<string, Definition[]>(definitions.map(({ symbol }) => [symbol, []]));
  for (const definition of definitions) members.get(definition.parent ?? "")?.push(definition);
  return members;
}

function textAround(text: string, { start, end }: Definition, members: Definition[]): string {
  let own = "";
  let from = start;
  // A Go method or a C++ member may be written outside its type.
  for (const member of members.filter((member) => member.start >= start && member.end <= end)) {
    own += text.slice(from, member.start);
    from = Math.max(from, member.end);
  }
  return own + text.slice(from, end);
}

function* windowsOf(path: string, lines: string[], first: number, last: number): Generator<Chunk> {
  for (let startLine = first; startLine <= last; startLine++) {
    if (!/[\p{L}\p{N}]/u.test(lines[startLine - 1] ?? "")) continue;
    const text = lines
      .slice(startLine - 1, Math.min(startLine - 1 + windowLines, last))
      .join("\n")
      .trimEnd();
    const endLine = startLine + text.split("\n").length - 1;
    yield { path, name: "", kind: "lines", startLine, endLine, text };
    startLine = endLine;
  }
}

/** What stands before a name where most languages define it. */
export const definingWords =
  "(?:def|function|func|fn|fun|class|interface|struct|enum|trait|type|module|const|let|var)[ *]+(?:\\([^()]*\\) *)?";
const declaration = new RegExp(
  `^[\\w ]{0,30}?\\b${definingWords}([\\w$]+)|^[\\w \\t<>*,[\\]]{0,80}?([\\w$]+) ?\\([^;]{0,200}\\{$|^([\\w$]+) *[:=]`,
);

/** A guess at `chunksOf` that parses nothing: good enough to choose the files that are worth parsing. */
export function roughChunksOf({ path, text }: TextFile): Chunk[] {
  const lines = text.split("\n");
  const chunks: Chunk[] = [];
  let name = "";
  let start = 0;
  const cut = (end: number) => {
    const text = lines.slice(start, end).join("\n");
    chunks.push({ path, name, symbol: name, kind: "function", startLine: start + 1, endLine: end, text });
    start = end;
  };
  lines.forEach((line, index) => {
    const match = declaration.exec(line);
    const declared = match?.[1] ?? match?.[2] ?? match?.[3];
    const isNew = declared !== undefined && !/^(?:if|for|while|switch|catch|function)$/.test(declared);
    if (!isNew && index - start < 2 * windowLines) return;
    let end = index;
    while (isNew && end > start && /^\s*(?:\/[/*]|[*#@])/.test(lines[end - 1] ?? "")) end--;
    cut(end);
    name = isNew ? declared : "";
  });
  cut(lines.length);
  return chunks;
}
