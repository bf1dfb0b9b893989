import { isTestFile, languageOf } from "../../code/language.ts";
import { isSecretPath } from "../../code/secrets.ts";
import { escapeRegExp } from "../../code/text.ts";
import type { Place } from "../../core/event.ts";
import type { Step } from "../../core/plan.ts";
import { lastPartOf, parseQuery } from "../../index/query.ts";
import { wordsOf } from "../../ranking/words.ts";
import { type Clause, proseOf, withoutSparing } from "../clauses.ts";
import { holds, regExpOf, speaksOf } from "../cues.ts";
import { subjectOf, withoutOrder } from "../intent.ts";
import { pathsNamedIn } from "../named-paths.ts";
import { impliedBy } from "./implied-files.ts";
import type { Lookup, Target } from "./lookup.ts";

/** One clause of a request, read against the project. */
export interface Wish extends Clause {
  /** Without what was pasted, and without the sentences that say what must stay as it is. */
  prose: string;
  /** All of the request that it is part of. */
  request: string;
  /** The files that it names. */
  files: string[];
  /** The files that it speaks of by their role: "the changelog", "CI". */
  implied: string[];
  /** The paths in it that do not exist. */
  absent: string[];
  /** The definitions in the source whose names are among its words, in its order. */
  spoken: Spoken[];
  /** The words that are written like code, and name nothing in the source. */
  unknown: string[];
}

export interface Spoken extends Target {
  name: string;
  /** It is written or placed as only a name would be, so it is no mere English word. */
  isSure: boolean;
}

/** A step that could fulfil a wish, and the place that led to it. */
export interface Option {
  step: Step;
  place?: Place & Partial<Target>;
  /** Code that the model must see to write this step, such as the function that it is to test. */
  subject?: Place;
  /** The file's text after the step, where the words alone give it. */
  exact?(text: string): string | undefined;
}

const mostWords = 24;
const mostFiles = 8;

export const isCode = (path: string) => languageOf(path)?.kind === "code";

export const isTest = ({ path, symbol = "" }: Place) => isTestFile(path) || /^tests?(\.|$)/.test(symbol);
export const isDeclarations = (path: string) => /\.d\.[cm]?ts$|\.pyi$/.test(path);

/** Code that only describes or exercises the real thing. */
export const isAside = (path: string) =>
  isTestFile(path) || isDeclarations(path) || /(^|\/)(examples?|demos?|bench(marks?)?|docs?)[/.]/.test(path);

export async function readWish(clause: Clause, request: string, mentioned: string[], lookup: Lookup): Promise<Wish> {
  const prose = withoutSparing(proseOf(clause.text).replace(/^s\/(\w+)\/(\w+)\/g?/, "$1 -> $2"));
  const { existing, absent } = pathsNamedIn(prose, lookup.files);
  const files = [...new Set([...mentioned, ...existing.map(({ path }) => path)])]
    .filter((path) => !isSecretPath(path))
    .slice(0, mostFiles);

  const likeCode = parseQuery(prose).names;
  const sure = new Set([...likeCode.flatMap((name) => name.split(".")), subjectOf(prose)]);
  const bare = withoutOrder(prose).replace(/[\w./-]+\.(?:\w{2,4})\b(?!\()/g, (word) => (languageOf(word) ? "" : word));
  const words = [...new Set(bare.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu))].filter(
    (word) => sure.has(word) || wordsOf(word).length > 0,
  );
  const asked = words.toSorted((a, b) => Number(sure.has(b)) - Number(sure.has(a))).slice(0, mostWords);
  const defined = (await lookup.named(asked)).filter(
    (each) =>
      isCode(each.path) &&
      (isTest(each)
        ? sure.has(each.definition?.name) && speaksOf(prose, "about_test", { name: each.definition?.name ?? "" })
        : files.includes(each.path) || !isAside(each.path)),
  );

  const others = defined.flatMap(({ definition }) => (sure.has(definition?.name) && definition?.name) || []);
  const isSure = (name: string) =>
    sure.has(name) ||
    speaksOf(prose, "likened", { name }) ||
    others.some((other) => speaksOf(prose, "listed_with", { name, other }));
  // In "add a __repr__ to Cart", the `__repr__` of another class is not meant.
  const host = defined.find(
    ({ definition }) => definition?.kind === "class" && speaksOf(prose, "joining_value", { name: definition.name }),
  );
  const isForeign = ({ symbol = "" }: Target, name: string) =>
    host &&
    clause.verb === "add" &&
    symbol.includes(".") &&
    !symbol.startsWith(`${host.symbol}.`) &&
    speaksOf(prose, "new_name", { name });
  const spoken = words.flatMap((name) => {
    const [best] = defined
      .filter((each) => each.definition?.name === name && !isForeign(each, name))
      .toSorted((a, b) => fitOf(b, prose, files) - fitOf(a, prose, files));
    return best ? [{ ...best, name, isSure: isSure(name) }] : [];
  });
  const unknown = likeCode.filter((name) => !spoken.some((known) => known.name === lastPartOf(name)));
  return { ...clause, request, prose, files, implied: await impliedBy(prose, lookup), absent, spoken, unknown };
}

/** Of namesakes, the one in a file or under an owner that the words give, and then the outermost. */
function fitOf({ path, symbol = "", score }: Target, prose: string, files: string[]): number {
  const owner = symbol.split(".").at(-2);
  const isOwnerSpoken = owner !== undefined && holds(prose, `${escapeRegExp(owner)}s?`);
  return score + 4 * Number(files.includes(path)) + 2 * Number(isOwnerSpoken) + 0.3 * Number(owner === undefined);
}

/** Whether the words name this as the thing to act on, and not as where the work happens. */
export const isObjectOf = (prose: string, name: string) => speaksOf(prose, "as_object", { name });

/** Whether a noun of the cue `nouns`, such as "function" or "option", stands beside a name. */
export const isCalled = (prose: string, name: string, nouns: string) =>
  speaksOf(prose, "called", { name, nouns: regExpOf(nouns) });

export const editOfFile = (path: string): Option => ({ step: { action: "edit", path, what: "" } });

export const editOf = (place: Place): Option => ({
  step: { action: "edit", path: place.path, symbol: place.symbol, what: "" },
  place,
});

/** Where a step leaves its work. */
export function placeOf({ step, place }: Option): Place | undefined {
  if (!("path" in step)) return undefined;
  const symbol = step.action === "rename" ? step.to : "symbol" in step ? step.symbol : undefined;
  return { startLine: 1, endLine: 1, ...place, path: step.path, symbol };
}

export const asksTo = ({ verb, prose }: Wish, action: "move" | "rename") =>
  verb === action ||
  (verb !== "delete" &&
    (action === "move" ? speaksOf(prose, "moving") : verb !== "add" && speaksOf(prose, "renaming")));

/** "The high water mark" spells out `highWaterMark`. One word is too common to count. */
export function spellsOut(prose: string, name: string): boolean {
  const [own, spoken] = [wordsOf(lastPartOf(name)), wordsOf(prose)];
  return own.length > 1 && own.every((word) => spoken.includes(word));
}
