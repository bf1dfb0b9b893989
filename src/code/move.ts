import { posix } from "node:path";
import type { TextFile } from "../core/change.ts";
import { Refusal } from "../core/errors.ts";
import { isEcmaScript } from "./grammars.ts";
import { languageOf } from "./language.ts";
import { codeIn } from "./names/code-in.ts";
import { pythonMoveEdits } from "./names/move-python.ts";
import { type Move, scriptMoveEdits } from "./names/move-scripts.ts";
import { withTree } from "./parser.ts";
import { linesAt } from "./references.ts";
import type { Rewrite } from "./rename.ts";
import { applyEdits, type Edit, escapeRegExp, lineEnd, lineStart, occurrences, type Span } from "./text.ts";

/** The word by which other files name this one: its stem, or its folder's name for an index file. */
export function stemOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return (/^(index|__init__)$/.test(name) && posix.basename(dir)) || name;
}

/** Moves a file and repoints what names it, given the file and those that hold its stem. It is the first of `edits`. */
export async function moveFile(
  { from, to }: { from: string; to: string },
  files: TextFile[],
  allPaths: string[],
): Promise<Rewrite> {
  const move: Move = { from, to, paths: new Set([...allPaths, from]) };
  if (move.paths.has(to)) throw new Refusal(`${to} already exists. Choose another path.`);
  const rewrite: Rewrite = { edits: [], left: [] };
  for (const file of files) {
    const edits = [...(await importEdits(move, file)), ...pathEdits(move, file)];
    const after = { path: file.path === from ? to : file.path, text: applyEdits(file.text, edits) };
    if (file.path === from) rewrite.edits.unshift(after);
    else if (after.text !== file.text) rewrite.edits.push(after);
    const edited = new Set(linesAt(file, edits).map(({ line }) => line));
    rewrite.left.push(
      ...linesAt(file, mentionsOf(move, file)).flatMap(({ line }) =>
        edited.has(line) ? [] : { path: after.path, line },
      ),
    );
  }
  return rewrite;
}

async function importEdits(move: Move, file: TextFile): Promise<Edit[]> {
  const edits: Edit[] = [];
  for (const code of await codeIn(file)) {
    const found = await withTree(code.language, code.text, (root) => {
      if (code.language === "python") return pythonMoveEdits(move, code, root);
      return isEcmaScript(code.language) ? scriptMoveEdits(move, file.path, root) : [];
    });
    edits.push(...found.map(({ start, end, text }) => ({ start: start + code.offset, end: end + code.offset, text })));
  }
  return edits;
}

/** Exact paths in docs, pages and configuration, counted from that file's folder or from the root. */
function pathEdits({ from, to, paths }: Move, { path, text }: TextFile): Edit[] {
  const kind = languageOf(path)?.kind;
  if (kind === "code" || !kind) return [];
  const relative = (file: string, target: string) => posix.relative(`/${posix.dirname(file)}`, `/${target}`);
  if (path === from) {
    return [...text.matchAll(/(?<=\]\(|\b(?:src|href)=")[^\s()"#:]+(?=[)"#])/g)].flatMap(({ index, 0: link }) => {
      const target = posix.join(posix.dirname(from), link);
      const isStale = paths.has(target) && posix.dirname(from) !== posix.dirname(to);
      return isStale
        ? { start: index, end: index + link.length, text: relative(to, target === from ? to : target) }
        : [];
    });
  }
  const spellings = new Map([[relative(path, from), relative(path, to)]]);
  if (
    !spellings.has(from) &&
    !paths.has(posix.join(posix.dirname(path), from)) &&
    (kind === "docs" || from.includes("/"))
  )
    spellings.set(from, to);
  return [...spellings].flatMap(([old, now]) =>
    [...text.matchAll(new RegExp(`(?<=(?:^|[^\\w./@-])(?:\\./)?)${escapeRegExp(old)}(?![\\w/-]|\\.\\w)`, "gm"))].map(
      ({ index }) => ({ start: index, end: index + old.length, text: now }),
    ),
  );
}

/** What may still mean the old file: its name, or its stem in an import that is not rewritten here. */
function mentionsOf({ from, to }: Move, { path, text }: TextFile): Span[] {
  const { name: language, kind } = languageOf(path) ?? {};
  const hasOtherImports = kind === "code" && language !== "python" && language !== "vue" && !isEcmaScript(language);
  const keepsName = posix.basename(from) === posix.basename(to);
  const inImport = ({ start }: Span) =>
    /\b(import|use|mod|require\w*|include\w*|source)\b/.test(text.slice(lineStart(text, start), lineEnd(text, start)));
  return [
    ...occurrences(text, keepsName ? from : posix.basename(from)),
    ...(hasOtherImports ? occurrences(text, stemOf(from)).filter(inImport) : []),
  ].sort((a, b) => a.start - b.start);
}
