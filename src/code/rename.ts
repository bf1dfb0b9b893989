import type { TextFile } from "../core/change.ts";
import { Refusal } from "../core/errors.ts";
import { findDefinition } from "./definitions.ts";
import { markdownLines } from "./formats/prose.ts";
import { grammarOf } from "./grammars.ts";
import { languageOf } from "./language.ts";
import { codeIn } from "./names/code-in.ts";
import { freeUses, type Holder, hasModules, type Renaming } from "./names/rename-free.ts";
import { memberUses, ownerOf } from "./names/rename-member.ts";
import { type Use, usesOf } from "./names/uses.ts";
import { withTree } from "./parser.ts";
import { linesAt, type Reference } from "./references.ts";
import { faultsIn } from "./syntax-errors.ts";
import { applyEdits, contains, type Edit, lineStart, occurrences, type Span } from "./text.ts";

export interface Rewrite {
  edits: TextFile[];
  /** The lines that still hold the old name. */
  left: Reference[];
}

/** Renames a definition wherever it is meant, given every file that holds its name. */
export async function renameSymbol(
  { path, symbol, to }: { path: string; symbol: string; to: string },
  files: TextFile[],
): Promise<Rewrite> {
  const renaming = await prepare(path, symbol, files);
  const { target, home, holders } = renaming;
  const name = to.trim().replace(/^.*\.|\(\)$/g, "");
  if (!/^[\p{L}_$][\p{L}\p{N}_$]*[?!]?$/u.test(name))
    throw new Refusal(`${to} is not a valid name. Give the new name alone.`);
  if (name === target.name) throw new Refusal(`${target.symbol} already has that name.`);

  const isMember = ownerOf(home, target) !== undefined;
  if (
    !isMember &&
    hasModules(home) &&
    home.imports.some(({ bindings }) => bindings.some(({ local }) => local === target.name))
  ) {
    throw new Refusal(`${path} both defines and imports ${target.name}. Edit each place instead.`);
  }
  const trait = /^impl\b.*?(\w+)(<.*>)? for /.exec(target.parent ?? "")?.[1];
  if (trait && !holders.some(({ definitions }) => definitions.some((other) => other.name === trait)))
    throw new Refusal(`${target.name} is named by the trait ${trait}, which is not part of this project.`);
  const changes = new Map<string, Edit[]>(files.map((file) => [file.path, []]));
  for (const holder of holders) {
    const uses = isMember ? memberUses(renaming, holder) : freeUses(renaming, holder);
    if (uses.length === 0) continue;
    await refuseTaken(renaming, holder, uses, name);
    const comments = holder.uses.filter((use) => use.role === "comment" && readsAsCode(holder.text, use));
    const edits = [...uses, ...comments].map(({ start, end, shorthand }) => ({
      start,
      end,
      text: shorthand ? `${target.name}: ${name}` : name,
    }));
    await refuseBroken(holder, edits, name);
    changes
      .get(holder.path)
      ?.push(...edits.map((edit) => ({ ...edit, start: edit.start + holder.offset, end: edit.end + holder.offset })));
  }

  const isOnlyOne = holders.every(({ definitions }) =>
    definitions.every((other) => other.name !== target.name || other.symbol === target.symbol),
  );
  const rewrite: Rewrite = { edits: [], left: [] };
  for (const file of files) {
    const edits = changes.get(file.path) ?? [];
    const mentioned = edits.length > 0 ? inTemplate(file, target.name) : isOnlyOne ? inDocs(file, target.name) : [];
    const text = applyEdits(file.text, [...edits, ...mentioned.map((span) => ({ ...span, text: name }))]);
    if (text !== file.text) rewrite.edits.push({ path: file.path, text });
    rewrite.left.push(...linesAt({ path: file.path, text }, occurrences(text, target.name)));
  }
  return rewrite;
}

async function prepare(path: string, symbol: string, files: TextFile[]): Promise<Renaming> {
  const file = files.find((other) => other.path === path);
  if (!file) throw new Refusal(`${path} has no ${symbol}. Name the file that defines it.`);
  const { name, nameAt, symbol: found } = await findDefinition(file, symbol);
  const holders: Holder[] = [];
  for (const other of files) {
    for (const code of await codeIn(other)) {
      holders.push({
        ...code,
        uses: await withTree(code.language, code.text, (root) => usesOf(name, code.language, root, code.text)),
      });
    }
  }
  for (const home of holders.filter((holder) => holder.path === path)) {
    const target = home.definitions.find(
      (other) => other.nameAt !== undefined && other.nameAt + home.offset === nameAt,
    );
    if (target)
      return {
        target,
        home,
        holders: holders.filter(({ language }) => grammarOf(language) === grammarOf(home.language)),
      };
  }
  throw new Refusal(`${found} is not a name in code. Edit it instead.`);
}

/** Refuses a name that is defined beside the target, or that would be confused with it where it is used. */
async function refuseTaken({ target, home }: Renaming, holder: Holder, renamed: Use[], name: string): Promise<void> {
  const owner = ownerOf(home, target);
  const sites = renamed.filter(({ role }) => role === "name");
  const others = await withTree(holder.language, holder.text, (root) =>
    usesOf(name, holder.language, root, holder.text),
  );
  const clashes = ({ role, scope }: Use) =>
    role === "name" && sites.some((site) => (scope ? contains(scope, site) : owner === undefined));
  const isSibling = holder.definitions.some(
    (other) =>
      other.name === name &&
      ownerOf(holder, other) === owner &&
      (owner || (holder === home && other.parent === target.parent)),
  );
  if (isSibling || others.some(clashes))
    throw new Refusal(`${holder.path} already uses the name ${name}. Choose another name.`);
}

async function refuseBroken({ language, text }: Holder, edits: Edit[], name: string): Promise<void> {
  const [before = [], after = []] = [await faultsIn(language, text), await faultsIn(language, applyEdits(text, edits))];
  if (after.length > before.length)
    throw new Refusal(`${name} cannot be used as a name in ${language}. Choose another name.`);
}

/** In a comment, a plain word such as "total" may be English; `total`, total() and cartTotal are not. */
function readsAsCode(text: string, { start, end }: Span): boolean {
  const word = text.slice(start, end);
  const opensGoDoc = text.slice(lineStart(text, start), start) === "// " && /^[A-Z]/.test(word);
  return /.[A-Z_]/.test(word) || text[start - 1] === "`" || text[end] === "(" || opensGoDoc;
}

function within(text: string, word: string, regions: Span[]): Span[] {
  return occurrences(text, word).filter((span) => regions.some((region) => contains(region, span)));
}

function matches(text: string, pattern: RegExp): Span[] {
  return [...text.matchAll(pattern)].map(({ index, 0: match }) => ({ start: index, end: index + match.length }));
}

function inDocs({ path, text }: TextFile, word: string): Span[] {
  // A changelog records the names of its time.
  if (languageOf(path)?.kind !== "docs" || /(^|\/)(changes|changelog|history|news)\b/i.test(path)) return [];
  const fenced = markdownLines(text).filter((line) => !line.prose && line.fenced);
  const isPathOrProse = ({ start, end }: Span) =>
    /[/-]/.test(text.charAt(start - 1)) || /^(\/|-\w|\.(py|[jt]sx?|md)\b)/.test(text.slice(end, end + 5));
  return within(text, word, [...fenced, ...matches(text, /(`{1,2})[^`\n]+\1|^[ \t]*>>> .*/gm)]).filter(
    (span) => !isPathOrProse(span),
  );
}

/** A Vue template names what its script defines, in `{{ }}` and in directives. */
function inTemplate({ path, text }: TextFile, word: string): Span[] {
  if (languageOf(path)?.name !== "vue") return [];
  const expressions = matches(text, /\{\{.*?\}\}|(?<=\s(?:v-|[:@#])[\w:.-]+=)"[^"]*"/gs);
  return within(text, word, expressions).filter(({ start }) => !/[.']/.test(text.charAt(start - 1)));
}
