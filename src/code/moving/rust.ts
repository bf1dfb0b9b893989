import type { TextFile } from "../../core/change.ts";
import { Refusal } from "../../core/errors.ts";
import type { Definition } from "../definitions.ts";
import { firstImport } from "../editing/merge-imports.ts";
import { membersOf, readSource, rewritten, type Source } from "../editing/source.ts";
import { absolute, declareModule, rustFilesOf, rustModuleOf } from "../names/move-rust.ts";
import { applyEdits, escapeRegExp, insertion, mentions } from "../text.ts";
import { joined, withDefinitions, without } from "./append.ts";
import type { DefinitionMove } from "./codebase.ts";
import { isUsed, namesIn, type RustUse, TRAIT_METHODS, topUses, withoutUses } from "./rust-uses.ts";

export async function moveWithinCrate(
  { source, destination, codebase }: DefinitionMove,
  name: string,
): Promise<TextFile[]> {
  const { paths } = codebase;
  const [from, to] = [rustModuleOf(source.path, paths), rustModuleOf(destination.path, paths)];
  if (
    !from ||
    from.root !== to?.root ||
    from.names.join() === to.names.join() ||
    !to.names.every((each) => /^\w+$/.test(each))
  )
    throw new Refusal(`${destination.path} is no other module of the crate of ${source.path}. Name a file beside it.`);
  if (destination.definitions.some(({ symbol }) => symbol === name))
    throw new Refusal(`${destination.path} already has ${name}. Rename one of the two first.`);
  const moved = membersOf(source, undefined).filter((each) => each.name === name || isImplOf(each, name));
  const head =
    moved.map(({ head, nameAt }) => source.text.slice(head, nameAt)).find((each) => !each.startsWith("impl")) ?? "";
  if (/^macro_rules|\bmod $/.test(head)) throw new Refusal(`${name} is a macro or a module, which cannot be moved.`);
  if (name === "main") throw new Refusal(`main must stay in ${source.path}, where the program starts.`);
  const pathTo = (names: string[]) => ["crate", ...names].join("::");
  const isTo = (module: string[], path: string) =>
    absolute(path.split("::"), module).join() === [...from.names, name].join();

  // Paths that are counted from the source must now be counted from the crate's root.
  const children = [...source.text.matchAll(/^(?:pub\S* )?mod (\w+);/gm)].map(([, child]) => child);
  const rooted = (text: string) =>
    text.replace(/(?<![\w:])((?:super::)*super|\w+)(?=::)/g, (first) =>
      /^(super|self)\b/.test(first) || children.includes(first)
        ? pathTo(absolute(first.split("::"), from.names))
        : first,
    );
  const code = await rewritten(source, rooted(joined(source, moved)));
  let left = await rewritten(source, without(source.text, moved));
  const [needed, remaining] = [await namesIn(code), await namesIn(left)];
  const borrowed = membersOf(left, undefined).filter(
    (each) => needed.has(each.name) && !left.text.startsWith("macro_rules", each.head),
  );
  // What is imported and never named is a trait, whose methods the code may call.
  const mayBeTrait = ({ local, isPublic }: RustUse) =>
    !isPublic &&
    /^[A-Z]/.test(local) &&
    !remaining.has(local) &&
    !(local in TRAIT_METHODS) &&
    /(\.|::)[a-z]\w*\(/.test(code.text);
  const carried = (await topUses(source)).filter(
    (use) =>
      (isUsed(use, needed) || mayBeTrait(use)) && !rooted(use.path).startsWith(`${pathTo(to.names)}::${use.local}`),
  );

  let arrived = await withoutUses(destination, ({ path }) => isTo(to.names, path));
  arrived = await withDefinitions(arrived, await opened(code, remaining, name));
  for (const { written, attribute } of carried) arrived = await withUse(arrived, rooted(written), attribute);
  for (const each of borrowed) arrived = await withUse(arrived, pathTo([...from.names, each.name]));
  left = await opened(left, needed);

  const texts = new Map<string, string>();
  const now = pathTo([...to.names, name]);
  // What a library offers keeps its path, and so does what other modules may get through a `*` or a list.
  let isPassedOn = head.startsWith("pub ") && paths.has(rustFilesOf({ ...from, names: [] })[0] ?? "");
  let isShared = false;
  for (const file of await codebase.holdersOf(name)) {
    if (!file.path.endsWith(".rs") || file.path === source.path) continue;
    const user = file.path === destination.path ? arrived : await readSource(file);
    const here = rustModuleOf(file.path, paths)?.names ?? [];
    const uses = await topUses(user);
    const other = await withoutUses(user, (use) => !use.isPublic && isTo(here, use.path));
    const direct = uses.find((use) => !use.isPublic && isTo(here, use.path));
    const result = direct ? await withUse(other, direct.written.replace(direct.path, now), direct.attribute) : other;
    isShared ||= result !== arrived && (!direct || new RegExp(`::(\\{[^}]*)?${name}\\b`).test(other.text));
    if (result.text !== user.text) texts.set(file.path, result.text);
  }
  isPassedOn ||= isShared && head.startsWith("pub");
  const visibility = isPassedOn ? (/^pub\S* /.exec(head)?.[0] ?? "") : "";
  const isTestedOnly =
    !isPassedOn && !mentions(left.text.split(/^#\[cfg\(test\)\]\nmod/m)[0]?.replace(/\/\/.*/g, "") ?? "", name);
  if (isPassedOn || remaining.has(name) || remaining.has(`::${name}`) || isShared)
    left = await withUse(left, now, (isTestedOnly && !isShared ? "#[cfg(test)]\n" : "") + visibility);
  // A module may get a name from the `use` lines of the one above it.
  const heirs = children.length > 0 ? await codebase.holdersOf(from.names.length > 0 ? "super" : "use") : [];
  const isInherited = (local: string) =>
    heirs.some(
      ({ path, text }) =>
        path !== source.path &&
        mentions(text, local) &&
        new RegExp(
          `^use super::[*{]|(super|crate)::${escapeRegExp(local)}\\b|^use crate::\\{[^;]*(?<!:)\\b${escapeRegExp(local)}\\b`,
          "m",
        ).test(text),
    );
  left = await withoutUses(
    left,
    (use) =>
      !use.isPublic && isUsed(use, needed) && !isUsed(use, remaining) && use.path !== now && !isInherited(use.local),
  );
  texts.set(source.path, left.text).set(destination.path, arrived.text);

  // The modules on the way to the destination must exist, and be visible to the crate.
  for (const [count, inner] of to.names.entries()) {
    for (const path of rustFilesOf({ ...to, names: to.names.slice(0, count) })) {
      const text = texts.get(path) ?? (await codebase.read(path))?.text;
      if (text !== undefined)
        texts.set(path, count > 0 ? text.replace(new RegExp(`^(?=mod ${inner};)`, "m"), "pub(crate) ") : text);
    }
  }
  if (!paths.has(destination.path)) declareModule(to, {}, texts, source.path);
  return [...texts].map(([path, text]) => ({ path, text }));
}

function isImplOf({ name, prefix }: Definition, type: string): boolean {
  return name.startsWith("impl") && prefix === type;
}

/** With what another module now `uses` of its private items, methods and fields made visible to the crate. */
function opened(file: Source, uses: Set<string>, also?: string): Promise<Source> {
  const { text, definitions } = file;
  const isOpenable = ({ parent, name, head }: Definition) =>
    (uses.has(name) || uses.has(`::${name}`) || name === also) &&
    !/^(pub|impl|macro_rules|mod)/.test(text.slice(head, head + 12)) &&
    (!parent || (parent.startsWith("impl") && !parent.includes(" for ")));
  const fields = definitions
    .filter(({ head, nameAt }) => text.slice(head, nameAt).endsWith("struct "))
    .flatMap(({ head, end, name }) =>
      [
        ...text
          .slice(head, end)
          .matchAll(/(?<=^\s+)(\w+)(?=:[^:])|(?<=^[^{\n]*struct \w+(?:<.*>)?\((?:.*, )?)(?!pub)(?=\S)/gm),
      ].flatMap(({ index, 1: field }) => (uses.has(field ?? name) ? head + index : [])),
    );
  const places = [...definitions.filter(isOpenable).map(({ head }) => head), ...fields];
  return rewritten(
    file,
    applyEdits(
      text,
      places.map((at) => insertion(at, "pub(crate) ")),
    ),
  );
}

async function withUse(file: Source, path: string, lead = ""): Promise<Source> {
  const local = /[\w*]+$/.exec(path)?.[0];
  const isPresent = (await topUses(file)).some(
    (use) => use.written === path || (use.local === local && !/^[*_]$/.test(local)),
  );
  if (isPresent || file.definitions.some(({ symbol }) => symbol === local)) return file;
  const last = file.imports.findLast(({ top }) => top);
  const line = `${lead}use ${path};`;
  const edit = last ? insertion(last.end, `\n${line}`) : await firstImport(file, line);
  return rewritten(file, applyEdits(file.text, [edit]));
}
