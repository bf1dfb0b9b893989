import type { Definition } from "../definitions.ts";
import { contains, escapeRegExp, lineStart, mentions } from "../text.ts";
import { resolveModule } from "./modules.ts";
import { cannotTell, type Holder, isInlineModule, type Renaming } from "./rename-free.ts";
import type { Use } from "./uses.ts";

const IMPLICIT_RECEIVER = /^(java|c-sharp|cpp|ruby)$/;
const OWN_RECEIVER = /^(\$?this|[sS]elf|cls|static|super(\(\))?|base|parent)$/;
const NAMES_ATTRIBUTE = /\b((get|has|set|del)attr|patch\.object|spyOn)\([^,]+, ["']$/;
const LIBRARY_METHOD =
  /^(append|extend|items|update|remove|insert|count|index|copy|read|write|close|open|format|strip|len|run|put|log|send)$/i;

/** The name of the type that a definition is a member of. */
export function ownerOf(holder: Holder, member: Definition): string | undefined {
  const parent = holder.definitions.find(({ symbol }) => symbol === member.parent);
  if (!parent || member.owner) return member.owner;
  if (isInlineModule(holder, parent)) return undefined;
  return parent.kind === "class" || member.listed ? (parent.prefix ?? parent.name) || undefined : undefined;
}

/** The uses in `holder` of a method or field. With no types to go by, a receiver is judged by how it was declared. */
export function memberUses(renaming: Renaming, holder: Holder): Use[] {
  const { target, home, holders } = renaming;
  const family = familyOf(renaming);
  const namesakes = (other: Holder) =>
    other.definitions.filter((member) => member.name === target.name && ownerOf(other, member));
  const isKin = (other: Holder, member: Definition) => family.includes(ownerOf(other, member) ?? "");
  const rivals = holders.flatMap((other) =>
    namesakes(other).flatMap((member) =>
      isKin(other, member) ? [] : { holder: other, type: ownerOf(other, member) ?? "" },
    ),
  );
  const enclosingType = (use: Use) => {
    const around = holder.definitions.findLast(
      (outer) => contains(outer, use) && (outer.kind === "class" || ownerOf(holder, outer)),
    );
    return (around?.kind === "class" ? (around.prefix ?? around.name) : around && ownerOf(holder, around)) ?? "";
  };
  // A module that is one class is imported under any name.
  const isWhole = new RegExp(
    `^(module\\.exports = |export default (class )?)${escapeRegExp(family[0] ?? "")}\\b`,
    "m",
  ).test(home.text);
  const aliases = holder.imports
    .filter(({ module }) => isWhole && resolveModule(module, holder.path, new Set([home.path])))
    .flatMap(({ bindings }) => bindings.filter(({ listed }) => !listed).map(({ local }) => local));

  return holder.uses.filter((use) => {
    const declared = holder.definitions.find(({ nameAt }) => nameAt === use.start);
    if (declared) return isKin(holder, declared);
    if (use.role === "label")
      return (
        /^\s*\(/.test(holder.text.slice(use.end, use.end + 2)) &&
        holder.definitions.some((outer) => contains(outer, use) && family.includes(outer.name))
      );
    if (use.role === "name") {
      const isOwnVariable =
        use.scope &&
        holder.definitions.some((outer) => outer.kind === "function" && use.scope && contains(outer, use.scope));
      const isDecorator = holder.text[use.start - 1] === "@";
      return (
        (IMPLICIT_RECEIVER.test(holder.language) || isDecorator) &&
        !isOwnVariable &&
        family.includes(enclosingType(use))
      );
    }
    if (use.role === "string") {
      const isLookedUp = NAMES_ATTRIBUTE.test(holder.text.slice(lineStart(holder.text, use.start), use.start));
      return isLookedUp && /["']/.test(holder.text.charAt(use.end)) && rivals.length === 0 && !isBuiltIn(target.name);
    }
    if (use.role !== "member") return false;
    const receiver = use.receiver ?? "";
    if (holder.language === "rust" && target.kind === "function") {
      const isPath = holder.text.endsWith("::", use.start);
      // A field may share the name of a method, and a path names its type.
      if (!isPath && !/[(:]/.test(holder.text.charAt(use.end))) return false;
      if (isPath && receiver !== "Self" && /^([\w:]+::)?[A-Z]\w+$/.test(receiver))
        return family.includes(receiver.split("::").at(-1) ?? "");
    }
    if (OWN_RECEIVER.test(receiver)) return family.includes(enclosingType(use));
    const evidence = (types: string[]) =>
      Math.max(-1, ...types.map((type) => declaredAs(holder.text.slice(0, use.start), receiver, type)));
    const [ours, theirs] = [evidence([...family, ...aliases]), evidence(rivals.map(({ type }) => type))];
    if (ours !== theirs) return ours > theirs;
    const isModule = holder.imports.some(({ bindings }) =>
      bindings.some(({ local, name }) => local === receiver && name === "*"),
    );
    if (isModule || hasForeignType(holder, receiver)) return false;
    const looksLike = (types: string[]) => resembles(holders, holder, receiver, types);
    const [likeOurs, likeTheirs] = [looksLike(family), looksLike(rivals.map(({ type }) => type))];
    if (likeOurs !== likeTheirs) return likeOurs;
    if (isBuiltIn(target.name)) return false;
    if (rivals[0]) throw cannotTell(renaming, rivals[0].holder, holder);
    return true;
  });
}

/** Whether a Rust variable or field is declared with a type from another crate, other than a pointer to one of ours. */
function hasForeignType({ language, text, imports }: Holder, receiver: string): boolean {
  const variable = /^\w+(?=\s*\.\w+\()|\w+$/.exec(receiver)?.[0];
  const type =
    language === "rust" &&
    variable &&
    new RegExp(`\\b${variable}(?::| =) &?(?:mut )?(?!Arc|Rc|Box)([A-Z]\\w*)`).exec(text)?.[1];
  return imports.some(
    ({ module, bindings }) =>
      !/\buse (crate|super|self)::/.test(module) && bindings.some(({ local }) => local === type),
  );
}

function isBuiltIn(method: string): boolean {
  return (
    LIBRARY_METHOD.test(method) ||
    [[], "", new Map(), new Set(), Promise.prototype].some((value) => method in Object(value))
  );
}

/** Whether a receiver is named after one of these types, or is elsewhere given a method that is plainly theirs. */
function resembles(holders: Holder[], { text }: Holder, receiver: string, types: string[]): boolean {
  const variable = /([\w$]+)(\(.*\))?$/s.exec(receiver)?.[1] ?? "";
  const word = variable.replaceAll("_", "").toLowerCase();
  const isPlain = new RegExp(
    `\\b${escapeRegExp(variable)}(: [^=\\n]+)? = ([[{"'\`]|(new )?(Map|Set|dict|list|set)\\b)`,
  ).test(text);
  if (!word || isPlain || /^(list|map|set|dict|string|array)$/.test(word)) return false;
  if (word.length > 3 && types.some((type) => type.toLowerCase().endsWith(word))) return true;
  const methods = holders.flatMap((holder) =>
    holder.definitions
      .filter(({ kind }) => kind === "function")
      .map((each) => ({ name: each.name, isTheirs: types.includes(ownerOf(holder, each) ?? "") })),
  );
  return methods.some(
    ({ name, isTheirs }) =>
      isTheirs &&
      !isBuiltIn(name) &&
      text.includes(`${receiver}.${name}(`) &&
      methods.every((other) => other.name !== name || other.isTheirs),
  );
}

/** The target's type, with those that it extends or implements and those that extend them. */
function familyOf({ target, home, holders }: Renaming): string[] {
  const types = holders.flatMap(({ definitions, text }) =>
    definitions
      .filter(({ kind }) => kind === "class" || kind === "type")
      .map(({ name, prefix, head, body, end }) => ({
        name: prefix || name,
        header: text.slice(head, body?.start ?? end).replace(/(?<=\n)\s*#.*/g, ""),
      })),
  );
  const family = [ownerOf(home, target) ?? ""];
  for (const member of family) {
    const declares = (name: string) =>
      holders.some(({ definitions, text }) =>
        definitions.some((type) => type.name === name && mentions(text.slice(type.start, type.end), target.name)),
      );
    const related = types.filter(
      ({ name, header }) =>
        mentions(header, member) ||
        (types.some((own) => own.name === member && mentions(own.header, name)) && declares(name)),
    );
    for (const { name } of related) if (!family.includes(name)) family.push(name);
  }
  return family;
}

/** The last offset in `before` that shows `receiver` to be of this type, or -1. */
function declaredAs(before: string, receiver: string, type: string): number {
  const name = escapeRegExp(type);
  if (new RegExp(`(^|[^\\w$])${name}(\\.prototype|\\.new|(::\\w+)?\\(.*\\)\\)?)?$`, "s").test(receiver))
    return before.length;
  const variable = `(?<![\\w$])${escapeRegExp(/[\w$]*$/.exec(receiver)?.[0] || receiver)}`;
  const declaration = new RegExp(
    `${variable}(\\s*(:=|[:=])\\s*| )[&*]?(mut |new |New)?(\\w+\\.)?${name}\\b|\\b${name}[&*]? [&*]?${variable}\\b`,
    "g",
  );
  return [...before.matchAll(declaration)].at(-1)?.index ?? -1;
}
