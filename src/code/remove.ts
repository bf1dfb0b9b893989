import { posix } from "node:path";
import type { TextFile } from "../core/change.ts";
import { type Definition, definitionsOf, pickDefinition } from "./definitions.ts";
import { removeBinding, removeStatement, withoutBindings } from "./editing/drop-imports.ts";
import { editEmbedded } from "./editing/embedded.ts";
import { unexport } from "./editing/export-edits.ts";
import { removeItem, removeSpan } from "./editing/layout.ts";
import { membersOf, parentOf, readSource, rewritten, type Source } from "./editing/source.ts";
import { endWithSubsections } from "./formats/prose.ts";
import { withGoImports } from "./go-imports.ts";
import { isEcmaScript } from "./grammars.ts";
import { languageOf } from "./language.ts";
import { boundBy } from "./moving/luggage.ts";
import { isAlias, resolveModule } from "./names/modules.ts";
import { usesOf } from "./names/uses.ts";
import { withTree } from "./parser.ts";
import {
  applyEdits,
  contains,
  type Edit,
  escapeRegExp,
  mentions,
  occurrences,
  type Span,
  skipSpace,
  skipSpaceBack,
  slice,
} from "./text.ts";

/** The file's text without a definition, its doc comment and decorators, and its entries in lists of exports. */
export async function removeDefinition(file: TextFile, symbol: string): Promise<string> {
  const source = await readSource(file);
  const target = pickDefinition(source.definitions, symbol, file.path);
  return (await editEmbedded(source, target, remove)) ?? remove(source, target);
}

async function remove(file: Source, target: Definition): Promise<string> {
  const result = await rewritten(file, applyEdits(file.text, await removal(file, target)));
  const isGone = !target.parent && !result.definitions.some(({ symbol }) => symbol === target.name);
  if (file.language === "go") return withGoImports(file, result.text, []);
  return (await withoutOrphans(isGone ? await unexported(result, target.name) : result, slice(file.text, target))).text;
}

/** Without the imports that only the removed code used. A package's `__init__` imports for others. */
async function withoutOrphans(file: Source, removed: string): Promise<Source> {
  if ((file.language !== "python" && !isEcmaScript(file.language)) || file.path.endsWith("__init__.py")) return file;
  const isOrphan = (name: string) => mentions(removed, name) && occurrences(file.text, name).length === 1;
  return withoutBindings(file, (binding, { form, top }) => form !== "export" && top && isOrphan(boundBy(binding)));
}

async function removal(file: Source, target: Definition): Promise<Edit[]> {
  const { text, language } = file;
  if (languageOf(file.path)?.kind === "docs") {
    return [removeSpan(text, { start: target.start, end: endWithSubsections(language, text, target.start) })];
  }
  const parent = parentOf(file, target);
  if (
    language === "json" &&
    membersOf(file, parent).length === 1 &&
    text[skipSpaceBack(text, target.start) - 1] === "{"
  ) {
    const end = skipSpace(text, target.end);
    if (text[end] === "}") return [{ start: skipSpaceBack(text, target.start), end, text: "" }];
  }
  return target.listed || (target.grouped && language !== "go")
    ? removeItem(text, target)
    : removeStatement(file, target);
}

export async function unexported(file: Source, name: string): Promise<Source> {
  const edits = unexport(file, name);
  return edits.length > 0 ? unexported(await rewritten(file, applyEdits(file.text, edits)), name) : file;
}

/**
 * The file's text without its imports and re-exports of `name`; unchanged if its code still uses the name.
 * Given the path `from` that defined it, a namesake from another module is left alone.
 */
export async function removeImportsOf(name: string, file: TextFile, from?: string): Promise<string> {
  const source = await readSource(file);
  const { text, language } = source;
  if (language !== "python" && !isEcmaScript(language)) return text;
  for (const statement of source.imports) {
    const binding = statement.bindings.find((other) => (other.listed ? other.name : other.local) === name);
    if (!binding || !mayComeFrom(statement.module, file.path, from)) continue;
    const declarations = [
      ...source.imports,
      ...source.exports.flatMap((list): Span[] => (list.brackets ? list.entries : [list])),
    ];
    const uses = await withTree(language, text, (root) => usesOf(binding.local, language, root, text));
    const isUsed = uses.some(
      (use) => use.role === "name" && !use.scope && !declarations.some((span) => contains(span, use)),
    );
    if (isUsed && statement.form !== "export") continue;

    const result = await rewritten(source, applyEdits(text, await removeBinding(source, statement, binding)));
    return removeImportsOf(name, statement.form === "export" ? result : await unexported(result, binding.local), from);
  }
  return text;
}

/** Whether a module is that file, or a package above it that may pass its names on. */
function mayComeFrom(module: string, importer: string, from: string | undefined): boolean {
  if (from === undefined) return importer.endsWith(".py") || module.startsWith(".") || isAlias(module);
  const folders = from.split("/").map((_, index, parts) =>
    parts
      .slice(0, index)
      .map((part) => `${part}/`)
      .join(""),
  );
  const indexes = folders.flatMap((folder) => ["__init__.py", "index.js", "index.ts"].map((index) => folder + index));
  return (
    resolveModule(module, importer, new Set([from])) !== undefined ||
    indexes.some((index) => resolveModule(module, importer, new Set([index])))
  );
}

/** A file's text without the imports and re-exports, which it does not itself use, of a module that is going. */
export async function withoutModule(module: TextFile, file: TextFile): Promise<string> {
  const { name, dir, ext } = posix.parse(module.path);
  if (ext === ".rs") {
    const declares = posix.dirname(file.path) === dir && /(^|\/)(lib|main|mod)\.rs$/.test(file.path);
    const lines = new RegExp(
      `^(?:pub )?mod ${escapeRegExp(name)};\\n|^pub use (?:self::|crate::)?${escapeRegExp(name)}::[^;]*;\\n`,
      "gm",
    );
    return declares ? file.text.replace(lines, "") : file.text;
  }
  let { text } = file;
  for (const definition of (await definitionsOf(module)).filter(({ parent }) => !parent))
    if (mentions(text, definition.name)) text = await removeImportsOf(definition.name, { ...file, text }, module.path);
  return text;
}
