import { languageOf } from "../../code/language.ts";
import { applyEdits, escapeRegExp } from "../../code/text.ts";
import { proseOf, withoutSparing } from "../../context/clauses.ts";
import { regExpOf, speaksOf } from "../../context/cues.ts";

/** `'3.9'`, `py39`, `20.x` or `"Python :: 3.9"`. */
const item = /(["'])[^"'\n]*\d[^"'\n]*\1|(?<![\w.{"'@-])[a-z]*\d[\w.]*/g;
const version = /\d+(?:\.\d+)*(?!.*\d)/;
const inOrder = (a: string, b: string) => a.localeCompare(b, "en", { numeric: true });

/** A setting's list of versions, with those added and dropped that the words give: "drop 3.8, add 3.13". */
export function withVersions(text: string, clause: string, path: string): string | undefined {
  const prose = withoutSparing(proseOf(clause));
  const list = languageOf(path)?.kind === "data" ? listIn(text) : undefined;
  if (!list || speaksOf(prose, "range_of_versions")) return undefined;
  const { start, end, items, separator } = list;
  const [sample = ""] = items;
  const spoken = [...new Set(prose.match(/(?<![\w.])\d+(?:\.\d+)*/g))];
  const isDotless = /^[a-z]+\d+$/.test(sample);
  const itemFor = (number: string) => sample.replace(version, isDotless ? number.replace(".", "") : number);
  const partsOf = (number = "") => number.split(".").length;
  if (!isDotless && spoken.some((number) => partsOf(number) !== partsOf(version.exec(sample)?.[0]))) return undefined;

  const isAdded = (name: string) => speaksOf(prose, "version_added", { name });
  const added = spoken.filter((number) => isAdded(number) && !items.includes(itemFor(number))).map(itemFor);
  const dropped = speaksOf(prose, "dropping") ? spoken.filter((number) => !isAdded(number)).map(itemFor) : [];
  const kept = items.filter((each) => !dropped.includes(each));
  // A number that is neither added nor dropped means something else.
  if (spoken.length === 0 || added.length + items.length - kept.length < spoken.length || kept.length === 0)
    return undefined;
  const next =
    inOrder(sample, items.at(-1) ?? "") > 0 ? [...added.toSorted(inOrder).reverse(), ...kept] : [...kept, ...added];
  return applyEdits(text, [{ start, end, text: next.join(separator) }]);
}

/** The one run of items that differ only in their version. */
function listIn(text: string) {
  const shapeOf = (found: string) => found.replace(version, (number) => number.replace(/\d+/g, "0"));
  const runs: { start: number; end: number; items: string[]; separator: string }[] = [];
  for (const { 0: found, index } of text.matchAll(item)) {
    const run = runs.at(-1);
    const between = text.slice(run?.end ?? 0, index);
    const end = index + found.length;
    if (run && /^[\s,-]+$/.test(between) && shapeOf(found) === shapeOf(run.items[0] ?? ""))
      Object.assign(run, { end, separator: between }).items.push(found);
    else runs.push({ start: index, end, items: [found], separator: "" });
  }
  const [only, other] = runs.filter(({ items }) => items.length > 1);
  return other ? undefined : only;
}

/** A manifest with one dependency at the version that the words give: "upgrade left-pad to 1.3.0". */
export function withUpgrade(text: string, clause: string, path: string): string | undefined {
  const { name, version } = regExpOf("upgrading").exec(clause)?.groups ?? {};
  if (!name || !version || languageOf(path)?.kind === "code") return undefined;
  const between = String.raw`(?:/v\d+|\[[\w,]+\])?["']?(?: ?[:=] ?(?:\{ ?version ?= ?)?["']| |(?=[=>~]))[\^~>= ]*v?`;
  const pinned = new RegExp(String.raw`(?<=(?<![\w.-])${escapeRegExp(name)}${between})\d+(?:\.\d+)*(?![\w.+-])`, "gi");
  return text.match(pinned)?.length === 1 ? text.replace(pinned, version) : undefined;
}
