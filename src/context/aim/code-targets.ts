import { codeLinesOf } from "../../code/comments.ts";
import { isTestFile, languageOf } from "../../code/language.ts";
import { mentions } from "../../code/text.ts";
import { bestFirst } from "../../ranking/rank.ts";
import { wordsOf } from "../../ranking/words.ts";
import { regExpOf, speaksOf } from "../cues.ts";
import { givesOrder, subjectOf, withoutOrder } from "../intent.ts";
import { isSame, isWithin, type Lookup, type Target } from "./lookup.ts";
import { isAside, isTest, spellsOut, type Wish } from "./wish.ts";

/** What each sign multiplies a target's score by. */
const worth = {
  holdsLiteral: 2.5,
  isTheValue: 1.6,
  container: 0.5,
  notCode: 0.4,
  styles: 4,
  spokenWord: 1.25,
  spelledOut: 2.5,
  setsDefault: 2,
  userOfBest: 0.75,
  calledByBest: 0.35,
};
const shortLines = 14;
const withoutNewValues = (words: string) => words.replace(regExpOf("new_value", "g"), "");

/** The places in the source that a wish may want changed, likeliest first. */
export async function targetsFor(wish: Wish, within: string[] | undefined, lookup: Lookup): Promise<Target[]> {
  const { text, prose, spoken, echoes = "" } = wish;
  const subject = spoken.find(({ name }) => name === subjectOf(prose));
  const query = `${withoutNewValues(withoutOrder(text))} ${echoes} ${subject ? `${subject.name}()` : ""}`;
  const anywhere = (await lookup.find(query, within)).filter(
    (hit) => within || !isTest(hit) || spoken.some((each) => isSame(each, hit)),
  );
  // A request that speaks of tests may find nothing else.
  const isCrowdedOut = anywhere.length === 0 && !within;
  const found = isCrowdedOut
    ? await lookup.find(
        query,
        lookup.files.filter((path) => !isTestFile(path)),
      )
    : anywhere;
  const hits = await Promise.all(found.map((hit) => outOfFunction(hit, lookup)));
  const literals = literalsIn(`${prose} ${echoes}`);
  const holders = literals.map((literal) =>
    hits.filter(
      (hit) =>
        holdsLiteral(hit, literal) && !hits.some((inner) => isWithin(inner, hit) && holdsLiteral(inner, literal)),
    ),
  );

  const setsValue =
    /\d/.test(prose + echoes) && (givesOrder(prose) || wish.verb !== undefined || speaksOf(prose, "wanting_otherwise"));
  const scored = hits.map((hit) => {
    const { definition, startLine, endLine } = hit;
    const share = Math.max(0, ...holders.map((group) => (group.includes(hit) ? 1 / group.length : 0)));
    const isValue = definition?.kind === "value" && endLine - startLine < 4;
    const isContainer = definition?.kind === "type" || hits.some((inner) => isWithin(inner, hit));
    const factors = [
      1 + (worth.holdsLiteral - 1) * share,
      isValue && setsValue && /= *[\d"'(]/.test(hit.code) && worth.isTheValue * (1 + share),
      isContainer && endLine - startLine > shortLines && !speaksOf(prose, "comments") && worth.container,
      !within && (isAside(hit.path) || !(languageOf(hit.path) || hit.path.startsWith("bin/"))) && worth.notCode,
      (languageOf(hit.path)?.kind === "docs" || (languageOf(hit.path)?.kind === "data" && !setsValue)) && worth.notCode,
      hit.path.endsWith(".css") && speaksOf(prose, "looks") && worth.styles,
      spoken.some((each) => isSame(each, hit)) && worth.spokenWord,
      !isValue && speaksOf(prose, "defaults") && assignsSpoken(hit, prose) && worth.setsDefault,
      isValue && setsValue && spellsOut(prose, definition.name) && worth.spelledOut,
    ];
    return { ...hit, score: factors.reduce<number>((score, factor) => score * (factor || 1), hit.score) };
  });
  const [best] = bestFirst(scored);
  // A complaint that sounds like a constant may be about the code that reads it.
  const name = best?.definition?.kind === "value" && !setsValue ? best.definition.name : "";
  const shareOfBest = ({ definition, code }: Target) => {
    if (definition?.kind !== "function" || !best) return 0;
    if (mentions(code, name)) return worth.userOfBest;
    // People name the function that they call, which may leave the work to a helper.
    return best.named && definition.name !== best.definition?.name && best.code.includes(`${definition.name}(`)
      ? worth.calledByBest
      : 0;
  };
  return distinct(
    bestFirst(scored.map((hit) => ({ ...hit, score: hit.score + (best?.score ?? 0) * shareOfBest(hit) }))),
  );
}

/** Whether it gives a plain value to a name that the words spell out, as `timeout: 0` does. */
function assignsSpoken({ code }: Target, prose: string): boolean {
  const spoken = new Set(wordsOf(withoutNewValues(prose)));
  const assigned = codeLinesOf(code).flatMap((line) => /^\s*(\w+)(?:: ?\w+)? ?[:=] ?["'\d]/.exec(line)?.[1] ?? []);
  return assigned.map(wordsOf).some((words) => words.length > 0 && words.every((word) => spoken.has(word)));
}

export const distinct = (targets: Target[]) =>
  targets.filter((target, index) => targets.findIndex((other) => isSame(other, target)) === index);

/** A local variable is changed by changing its function. */
async function outOfFunction(hit: Target, lookup: Lookup): Promise<Target> {
  if (hit.definition?.kind !== "value" || !hit.definition.parent) return hit;
  const outer = await lookup.around(hit.path, hit.startLine);
  const isLong = outer !== undefined && outer.endLine - outer.startLine > 4 * shortLines;
  return outer?.definition?.kind === "function" && !isLong ? { ...outer, score: hit.score } : hit;
}

/** Numbers and quoted text: a request that gives one is often about the place that holds it. */
export function literalsIn(words: string): string[] {
  const prose = withoutNewValues(words);
  const numbers = prose.match(/(?<![\w.])\d[\d.]*\d\b/g) ?? [];
  return [...new Set([...numbers, ...quotationsIn(prose).filter((quote) => wordsOf(quote).length > 0)])];
}

export const quotationsIn = (prose: string) =>
  [...prose.matchAll(/(?<!\w)(["'`])(.+?)\1(?!\w)/g)].map(([, , text = ""]) => text);

function holdsLiteral({ code, definition }: Target, literal: string): boolean {
  const from = definition ? (definition.docstring?.end ?? definition.head) - definition.start : 0;
  const signature = definition?.docstring ? code.slice(0, definition.docstring.start - definition.start) : "";
  const lines = codeLinesOf(signature + code.slice(from)).join("\n");
  return mentions(lines.replace(/(?<=\d)_(?=\d)/g, ""), literal);
}
