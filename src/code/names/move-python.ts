import { posix } from "node:path";
import { removeItem } from "../editing/layout.ts";
import type { Source } from "../editing/source.ts";
import type { Node } from "../parser.ts";
import { contains, type Edit, indentAt, insertion, occurrences } from "../text.ts";
import type { Binding, Import } from "./imports.ts";
import { resolveModule, submodule } from "./modules.ts";
import type { Move } from "./move-scripts.ts";
import { usesOf } from "./uses.ts";

/** Edits to the imports in a Python file, which may be the moved one, and to the names that they bind. */
export function pythonMoveEdits(move: Move, file: Source, root: Node): Edit[] {
  const edits = file.imports.flatMap((statement) =>
    statement.form === "from" ? fromEdits(move, file, root, statement) : plainEdits(move, file, root, statement),
  );
  return [...edits, ...patchEdits(move, file)];
}

function modulePath(path: string): string {
  return path.replace(/(^|\/)__init__\.pyi?$|\.pyi?$/, "");
}

/** The new name of the file `target`, which `module` named from `importer`. A relative name stays relative. */
function newName({ from, to, paths }: Move, module: string, target: string, importer: string): string {
  const now = modulePath(target === from ? to : target);
  const folder = posix.dirname(importer === from ? to : importer);
  if (module.startsWith(".")) {
    // A relative import cannot climb out of its package, so it becomes absolute.
    const top = packageRoot(paths, importer);
    const first = (path: string) => path.slice(top.length).split("/")[0];
    const staysInside = folder.startsWith(top) && now.startsWith(top) && folder !== "." && first(folder) === first(now);
    if (!staysInside) return dottedFrom(top, now);
    const steps = posix.relative(`/${folder}`, `/${now}`).split("/");
    return `.${steps.map((step) => (step === ".." ? "." : "")).join("")}${steps.filter((step) => step !== "..").join(".")}`;
  }
  const was = modulePath(target);
  return dottedFrom(was.slice(0, was.length - module.length), now);
}

function dottedFrom(root: string, path: string): string {
  return (path.startsWith(root) ? path.slice(root.length) : path.replace(/^src\//, "")).replaceAll("/", ".");
}

/** The folder, with its slash, that holds the outermost package around a file. */
function packageRoot(paths: ReadonlySet<string>, path: string): string {
  let folder = posix.dirname(posix.dirname(path));
  while (folder !== "." && paths.has(`${folder}/__init__.py`)) folder = posix.dirname(folder);
  return folder === "." ? "" : `${folder}/`;
}

function moduleEdit({ moduleAt, module }: Import, text: string): Edit {
  return { start: moduleAt, end: moduleAt + module.length, text };
}

function plainEdits(move: Move, file: Source, root: Node, statement: Import): Edit[] {
  const { module, bindings } = statement;
  if (resolveModule(module, file.path, move.paths) !== move.from) return [];
  const name = newName(move, module, move.from, file.path);
  return [moduleEdit(statement, name), ...(bindings[0]?.local === module ? useEdits(file, root, module, name) : [])];
}

function fromEdits(move: Move, file: Source, root: Node, statement: Import): Edit[] {
  const { module, bindings } = statement;
  const resolve = (name: string) => resolveModule(name, file.path, move.paths);
  const binding = bindings.find(({ name }) => resolve(submodule(module, name)) === move.from);
  if (binding) return submoduleEdits(move, file, root, statement, binding);
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  if (resolve(module) === move.from) return [moduleEdit(statement, newName(move, module, move.from, file.path))];
  if (file.path !== move.from || dots === 0) return [];
  const target = posix.join(
    posix.dirname(file.path),
    "../".repeat(dots - 1),
    module.slice(dots).replaceAll(".", "/"),
    "__init__.py",
  );
  const name = newName(move, module, target, file.path);
  return name ? [moduleEdit(statement, name)] : [];
}

/** For `from package import module`. */
function submoduleEdits(move: Move, file: Source, root: Node, statement: Import, binding: Binding): Edit[] {
  const full = newName(move, submodule(statement.module, binding.name), move.from, file.path);
  const stem = /[^.]*$/.exec(full)?.[0] ?? full;
  const parent = full.slice(0, -stem.length).replace(/(?<=[^.])\.$/, "");
  const isFree = usesOf(stem, "python", root, file.text).every(({ role }) => role !== "name");
  const follows = binding.local === binding.name && isFree && !file.path.endsWith("__init__.py");
  const entry = follows || stem === binding.local ? stem : `${stem} as ${binding.local}`;
  const uses = follows ? useEdits(file, root, binding.local, stem) : [];
  if (parent === statement.module) return [{ ...binding, text: entry }, ...uses];

  const line = parent ? `from ${parent} import ${entry}` : `import ${entry}`;
  if (statement.bindings.length === 1) return [{ ...statement, text: line }, ...uses];
  return [
    insertion(statement.start, `${line}\n${indentAt(file.text, statement.start)}`),
    ...removeItem(file.text, binding),
    ...uses,
  ];
}

function useEdits({ text, imports }: Source, root: Node, old: string, name: string): Edit[] {
  const starts = new Set(occurrences(text, old).map(({ start }) => start));
  return usesOf(old.split(".")[0] ?? old, "python", root, text)
    .filter(
      (use) =>
        use.role === "name" &&
        !use.scope &&
        starts.has(use.start) &&
        !imports.some((statement) => contains(statement, use)),
    )
    .map(({ start }) => ({ start, end: start + old.length, text: name }));
}

/** Mocks and dynamic imports name a module in a string. */
function patchEdits(move: Move, { text, path }: Source): Edit[] {
  return [...text.matchAll(/\b(?:patch|setattr|import_module)\(\s*["']([\w.]+)["']/g)].flatMap(
    ({ index, 0: call, 1: dotted = "" }) => {
      const prefixes = dotted.split(".").map((_, at, parts) => parts.slice(0, at + 1).join("."));
      const module = prefixes.find((prefix) => resolveModule(prefix, path, move.paths) === move.from);
      const start = index + call.length - dotted.length - 1;
      return module ? { start, end: start + module.length, text: newName(move, module, move.from, path) } : [];
    },
  );
}
