import type { TextFile } from "../core/change.ts";
import { codeLinesOf } from "./comments.ts";
import { grammarOf } from "./grammars.ts";
import { languageOf } from "./language.ts";
import { usesOf } from "./names/uses.ts";
import { withTree } from "./parser.ts";
import { escapeRegExp, lineFinder, occurrences, type Span } from "./text.ts";

export interface Reference {
  path: string;
  line: number;
}

/** The lines that name `name`. In code, comments, strings and local variables of that name do not count. */
export async function referencesTo(name: string, files: TextFile[]): Promise<Reference[]> {
  const references: Reference[][] = [];
  for (const file of files.filter(({ text }) => text.includes(name)))
    references.push(linesAt(file, await spansOf(name, file)));
  return references.flat();
}

/** By the text alone, so it serves a fragment too. A method of that name does not count. */
export const callsFunction = (code: string, name: string) =>
  new RegExp(`(?<![\\w$.])${escapeRegExp(name)}\\(`).test(codeLinesOf(code).join("\n"));

async function spansOf(name: string, { path, text }: TextFile): Promise<Span[]> {
  const language = languageOf(path)?.name;
  if (!language || !grammarOf(language)) return occurrences(text, name);
  const uses = await withTree(language, text, (root) => usesOf(name, language, root, text));
  const isCalled = ({ end }: Span) => text[end] === "(";
  return uses.filter((use) => use.role !== "comment" && use.role !== "string" && (!use.scope || isCalled(use)));
}

export function linesAt({ path, text }: TextFile, spans: Span[]): Reference[] {
  const lineAt = lineFinder(text);
  return [...new Set(spans.map(({ start }) => lineAt(start)))].map((line) => ({ path, line }));
}
