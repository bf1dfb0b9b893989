import { Refusal } from "../../core/errors.ts";
import { type Definition, matchDefinitions, pickDefinition } from "../definitions.ts";
import { faultsIn } from "../syntax-errors.ts";
import { applyEdits, indentAt, slice } from "../text.ts";
import { alreadyThere } from "./add-code.ts";
import { type Block, blockOf, indented, inPlaceOf, plainBlock, stepOfFile, textOf } from "./indent.ts";
import { insertAt, type Place } from "./layout.ts";
import { unfenced, withoutProse } from "./reply.ts";
import { membersOf, parentOf, pathOf, rewritten, type Source } from "./source.ts";

/** Reads the keys in a reply, which in JSON may lack their braces or end in a comma. It has none if it does not parse. */
async function readKeys(file: Source, answer: string): Promise<Source> {
  const code = unfenced(answer);
  for (const text of new Set([answer, code, withoutProse(code)])) {
    const bare = text
      .replace(/^\s*,|,\s*$/g, "")
      .replace(/^\s*\.\.\.,?$/gm, "")
      .replace(/,(?=\s*\n\s*\})/g, "");
    for (const reading of file.language === "json"
      ? [text, bare, `{\n${bare}\n}`, `${bare}\n}`, `{\n${bare}`]
      : [text]) {
      const reply = await rewritten(file, reading);
      if (reply.definitions.length > 0 && !(await faultsIn(file.language, reading))?.length) return reply;
    }
  }
  return { ...file, text: code, definitions: [] };
}

function holdsKeys(source: Source, definition: Definition): boolean {
  const value = definition.body ? slice(source.text, definition.body) : "";
  return definition.kind === "section" || /^(\{\s*\})?$/.test(value) || membersOf(source, definition).length > 0;
}

function endsAlike(a: string, b: string): boolean {
  return `.${a}`.endsWith(`.${b}`) || `.${b}`.endsWith(`.${a}`);
}

export async function replaceKey(file: Source, target: Definition, answer: string): Promise<string> {
  const reply = await readKeys(file, answer);
  const tops = membersOf(reply, undefined);
  const isOwnMember = (offered: Definition) =>
    pathOf(offered) !== pathOf(target) && !offered.parent && holdsKeys(file, target) && !holdsKeys(reply, offered);
  const chosen =
    reply.definitions.find((offered) => pathOf(offered) === pathOf(target)) ??
    reply.definitions.find(
      (offered) =>
        offered.name === target.name &&
        endsAlike(pathOf(offered), pathOf(target)) &&
        !(isOwnMember(offered) && tops.length > 1),
    );
  const isKnown = ({ name }: Definition) =>
    [...membersOf(file, parentOf(file, target)), ...membersOf(file, undefined)].some((other) => other.name === name);
  const isBraced = file.language === "json" && unfenced(answer).trimStart().startsWith("{");
  const [only, ...others] = tops.filter((top) => !isKnown(top));
  const isMember = membersOf(file, target).some(({ name }) => name === only?.name);
  const renamed =
    only && others.length === 0 && !isMember && !isBraced && holdsKeys(reply, only) === holdsKeys(file, target)
      ? only
      : undefined;

  const whole = chosen ?? renamed;
  const existing = membersOf(file, target);
  const offered = membersOf(reply, whole);
  const missing = existing.filter(({ name }) => !offered.some((member) => member.name === name));
  // Asked for a table, a model often sends only the keys that it changed. The rest must not be lost.
  const isPartial = offered.length > 0 && missing.length > 0 && missing.length >= existing.length / 2;
  const areMembers = !whole && holdsKeys(file, target) && tops.length > 0 && (isMember || !tops.every(isKnown));
  if (whole ? isPartial : areMembers && (isPartial || !isBraced)) return mergeKeys(file, target.symbol, reply, offered);
  if (whole) return applyEdits(file.text, [{ ...target, text: inPlaceOf(file, target, blockOf(reply, whole)) }]);
  if (tops.length === 0 || areMembers) return replaceValue(file, target, areMembers ? reply.text : unfenced(answer));
  throw noSuchKey(target);
}

function noSuchKey({ name }: Definition): Refusal {
  return new Refusal(`The reply holds no valid ${name}. Send ${name} with its new value.`);
}

async function mergeKeys(file: Source, symbol: string, reply: Source, offered: Definition[]): Promise<string> {
  let result = file;
  for (const key of offered) {
    const parent = pickDefinition(result.definitions, symbol, file.path);
    const old = membersOf(result, parent).find(({ name }) => name === key.name);
    const block = blockOf(reply, key);
    result = old
      ? await rewritten(file, await replaceKey(result, old, textOf(block)))
      : await insertKey(result, parent, block, key.kind);
  }
  return result.text;
}

async function replaceValue(file: Source, target: Definition, answer: string): Promise<string> {
  const { body } = target;
  const block = plainBlock(answer.replace(/,\s*$/, ""));
  const value = textOf(block);
  if (!body || !value || value.startsWith(`"${target.name}"`) || /^[\w"-]+ *[:=] /.test(value)) throw noSuchKey(target);
  const old = slice(file.text, body);
  const colon = file.text.slice(target.start, body.start).trimEnd().length + target.start;
  const indent = indentAt(file.text, target.start) + stepOfFile(file);
  let edit = { ...body, text: inPlaceOf(file, body, block) };
  if (/^["']/.test(old) && !/^["'[{|>]|^(null|true|false)$|\n/.test(value) && file.language !== "ini")
    edit.text = JSON.stringify(value);
  else if (file.language === "yaml") {
    edit = {
      start: colon,
      end: body.end,
      text: value.startsWith("- ")
        ? `\n${indent}${indented(block, indent)}`
        : ` ${indented(block, indentAt(file.text, target.start))}`,
    };
  }
  const text = applyEdits(file.text, [edit]);
  const count = async (code: string) => (await faultsIn(file.language, code))?.length ?? 0;
  if ((await count(text)) > (await count(file.text))) throw noSuchKey(target);
  return text;
}

export async function addKey(file: Source, answer: string, near = ""): Promise<string> {
  const [named] = near ? matchDefinitions(file.definitions, near) : [];
  const ancestor = file.definitions.findLast((other) => near.startsWith(`${other.symbol}.`) && holdsKeys(file, other));
  const missing = named || !near ? [] : near.slice(ancestor ? ancestor.symbol.length + 1 : 0).split(".");
  let reply = await readKeys(file, answer);
  const [first] = reply.definitions;
  const repeatsRoot = membersOf(file, undefined).some(
    (top) => top.name === first?.name && holdsKeys(file, top) && holdsKeys(reply, first),
  );
  const outer = missing.slice(
    0,
    first && missing.includes(first.name)
      ? missing.indexOf(first.name)
      : first && missing.length === 1 && !ancestor
        ? 0
        : undefined,
  );
  if (outer.length > 0 && !repeatsRoot && first?.kind !== "section")
    reply = await readKeys(file, nested(file, outer, reply, ancestor));
  if (reply.definitions.length === 0)
    throw new Refusal("The reply holds no valid key. Send the new key with its value.");

  let result = file;
  let repeated: Definition | undefined;
  let after = named?.symbol;
  const add = async (key: Definition, parentSymbol: string | undefined): Promise<void> => {
    const parent = result.definitions.find(({ symbol }) => symbol === parentSymbol);
    const siblings = membersOf(result, parent);
    const twin = reply.text.startsWith("[[", key.start) ? undefined : siblings.find(({ name }) => name === key.name);
    if (twin) {
      repeated = twin;
      if (holdsKeys(result, twin)) for (const member of membersOf(reply, key)) await add(member, twin.symbol);
      return;
    }
    const neighbour = siblings.find(({ symbol, kind }) => symbol === after && kind === key.kind);
    result = await insertKey(result, parent, blockOf(reply, key), key.kind, neighbour);
    if (neighbour) after = membersOf(result, parent).find(({ name }) => name === key.name)?.symbol;
  };
  for (const key of membersOf(reply, undefined)) {
    await add(key, repeatsRoot ? undefined : parentFor(file, reply, key, named, ancestor)?.symbol);
  }
  if (result === file && repeated) throw alreadyThere(file, repeated.symbol);
  return result.text;
}

/** The reply under the keys that `near` names and the file lacks. */
function nested(file: Source, names: string[], reply: Source, ancestor: Definition | undefined): string {
  const [first, last] = [reply.definitions[0], membersOf(reply, undefined).at(-1)];
  const code = textOf(first && last ? blockOf(reply, { start: first.start, end: last.end }) : plainBlock(reply.text));
  const step = stepOfFile(file);
  if (file.language === "toml" || file.language === "ini") {
    const tables = first ? names : names.slice(0, -1);
    const header = tables.length > 0 ? `[${[...(ancestor ? [ancestor.name] : []), ...tables].join(".")}]\n` : "";
    return header + (first ? code : `${names.at(-1)} = ${code}`);
  }
  return names.reduceRight((inner, name, index) => {
    const isValue = !first && index === names.length - 1;
    const lines = `\n${step}${indented(plainBlock(inner), step)}`;
    if (file.language === "json") return `${JSON.stringify(name)}: ${isValue ? inner : `{${lines}\n}`}`;
    return `${name}:${isValue && !inner.startsWith("- ") ? ` ${inner}` : lines}`;
  }, code);
}

function parentFor(
  file: Source,
  reply: Source,
  key: Definition,
  named?: Definition,
  ancestor?: Definition,
): Definition | undefined {
  if (key.kind === "section") return undefined;
  if (!named) {
    const [only, ...others] =
      ancestor || !holdsKeys(reply, key) ? [] : file.definitions.filter(({ name }) => name === key.name);
    return only && others.length === 0 ? parentOf(file, only) : ancestor;
  }
  const parent = parentOf(file, named);
  if (parent && key.name === parent.name && holdsKeys(reply, key)) return parentOf(file, parent);
  if (key.name === named.name || !holdsKeys(file, named)) return parent;
  // A table that is shaped like `named`, as one CI job is like another, goes beside it and not into it.
  const [theirs, own] = [membersOf(file, named), membersOf(reply, key)];
  const isAlike = own.some(({ name }) => theirs.some((other) => other.name === name));
  const wouldNestFirst = own.length > 0 && theirs.length > 0 && !theirs.some((member) => holdsKeys(file, member));
  return named.kind === "key" && (isAlike || (wouldNestFirst && !named.parent && !/options$/i.test(named.name)))
    ? parent
    : named;
}

function insertKey(
  file: Source,
  parent: Definition | undefined,
  block: Block,
  kind: Definition["kind"],
  neighbour?: Definition,
): Promise<Source> {
  const siblings = membersOf(file, parent);
  // In TOML and INI, a key of the root must come before the first table.
  const after = neighbour ?? siblings.findLast((other) => kind === "section" || other.kind === kind);
  const place: Place = after ? { after } : { before: siblings[0], inside: parent };
  if (file.language === "json" && !after && !parent) {
    if (!/^\s*(\{\s*\})?\s*$/.test(file.text))
      throw new Refusal(`${file.path} is not an object of keys. Give the old and new text.`);
    return rewritten(file, `{\n  ${indented(block, "  ")}\n}\n`);
  }
  const body = file.language === "yaml" && !after ? parent?.body : undefined;
  if (parent && body && body.end > body.start) {
    const emptied = applyEdits(file.text, [
      { start: file.text.lastIndexOf(":", body.start) + 1, end: body.end, text: "" },
    ]);
    return rewritten(file, emptied).then((source) =>
      insertKey(source, pickDefinition(source.definitions, parent.symbol, file.path), block, kind),
    );
  }
  return rewritten(file, applyEdits(file.text, insertAt(file, place, block, kind)));
}
