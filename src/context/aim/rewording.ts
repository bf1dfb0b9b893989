import { codeLinesOf } from "../../code/comments.ts";
import { isTestFile } from "../../code/language.ts";
import { bestFirst } from "../../ranking/rank.ts";
import { regExpOf, speaksOf } from "../cues.ts";
import { quotationsIn } from "./code-targets.ts";
import type { Lookup } from "./lookup.ts";
import { isAside, isCode, type Option, type Wish } from "./wish.ts";

const stringLiteral = /(["'`])((?:\\.|(?!\1)[^\\\n])*)\1/g;
const mostFiles = 6;
/** The share of words that a text must have in common with the one that it replaces. */
const leastLikeness = 0.5;

/** The steps that give a string in the code other words, in the tests too: `it should say "no such user"`. */
export async function rewordings({ prose, spoken }: Wish, named: string[], lookup: Lookup): Promise<Option[]> {
  const wanted = regExpOf("new_wording").exec(prose)?.slice(1).find(Boolean);
  const around = prose.replace(stringLiteral, "_");
  if (!wanted || /[\\"'`]/.test(wanted) || speaksOf(around, "new_behaviour") || speaksOf(around, "wrong_result"))
    return [];
  const given = quotationsIn(prose).find((text) => text !== wanted);

  const holders = spoken.filter(({ isSure, code }) => isSure && given && code.includes(given));
  const within = named.length > 0 ? named : holders.map(({ path }) => path);
  const hits = await lookup.find(given ? `"${given}"` : wanted);
  const paths = [...new Set([...within, ...hits.map(({ path }) => path)])].filter(isCode).slice(0, mostFiles);
  const files = await Promise.all(paths.map(async (path) => ({ path, text: await lookup.textOf(path) })));
  const sources = files.filter(({ path }) => (within.length > 0 ? within.includes(path) : !isAside(path)));
  const strings = sources.flatMap(({ text }) => stringsIn(text));
  // A lone word that several places use is more likely a key than a message.
  if (given && /^\w+$/.test(given) && strings.filter((text) => text === given).length > 1) return [];
  const change = given ? changeIn(strings, given, wanted) : changeOfNearest(strings, wanted);
  if (!change) return [];

  const [from, to] = change;
  const exact = (text: string) =>
    text.replace(stringLiteral, (literal) =>
      // One word is replaced only where it is the whole string.
      from.includes(" ") || literal.slice(1, -1) === from ? literal.replaceAll(from, () => to) : literal,
    );
  return [...sources, ...files.filter(({ path }) => isTestFile(path))]
    .filter(({ text }) => exact(text) !== text)
    .map(({ path }) => ({ step: { action: "edit", path, what: `"${from}" becomes "${to}"` }, exact }));
}

const stringsIn = (code: string) =>
  [...codeLinesOf(code).join("\n").matchAll(stringLiteral)].map(([, , text = ""]) => text);

/** A message as the user saw it ends in values that the code fills in, so what both texts end in may be left off. */
function changeIn(strings: string[], seen: string, wanted: string): [string, string] | undefined {
  if (strings.includes(seen)) return [seen, wanted];
  for (let [from, to] = [seen.split(" "), wanted.split(" ")]; from.length > 1 && to.length > 0; ) {
    if (strings.some((text) => text.includes(from.join(" ")))) return [from.join(" "), to.join(" ")];
    if (from.pop() !== to.pop()) break;
  }
  return undefined;
}

function changeOfNearest(strings: string[], wanted: string): [string, string] | undefined {
  const partsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  const own = partsOf(wanted);
  const scored = [...new Set(strings)].map((text) => {
    const shared = [...partsOf(text)].filter((part) => own.has(part)).length;
    return { text, score: shared < 2 ? 0 : shared / (own.size + partsOf(text).size - shared) };
  });
  const [best, next] = bestFirst(scored);
  const isClear = best && best.score >= leastLikeness && best.score > (next?.score ?? 0);
  // A blank that the code fills in would be lost.
  return isClear && best.text !== wanted && !/[%{$]/.test(best.text) ? [best.text, wanted] : undefined;
}
