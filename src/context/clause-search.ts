import { posix } from "node:path";
import { isRunnableTest, relatedTests } from "../checks/related-tests.ts";
import { isTestFile, languageOf } from "../code/language.ts";
import { mentions } from "../code/text.ts";
import type { Place } from "../core/event.ts";
import type { Hit } from "../core/finder.ts";
import { parseQuery } from "../index/query.ts";
import { wordsOf } from "../ranking/words.ts";
import type { Budget } from "./budget.ts";
import type { Clause } from "./clauses.ts";
import { asksForNewPart, orderIn, speaksOf, subjectOf } from "./intent.ts";
import { showLandmarks } from "./landmarks.ts";
import type { Mention } from "./mentions.ts";
import { type NamedPath, pathsNamedIn } from "./named-paths.ts";
import type { Shelf } from "./shelf.ts";

export interface Search {
  shelf: Shelf;
  files: readonly string[];
  find(query: string, within?: string[]): Promise<Hit[]>;
  budget: Budget;
  /** How many hits one clause may show, and its share of the tokens. */
  most: number;
  tokens: number;
  isQuestion: boolean;
}

/** What points at a clause's code, besides its own words. */
export interface Pointers {
  named: string[];
  mentions: Mention[];
  /** Lines from a pasted traceback or a failing check. */
  spots: NamedPath[];
  recent: Place[];
  /** Words for what earlier clauses were about: "... and remove the old one". */
  earlier: string[];
}

/** A hit below this share of the best one's score is noise. */
const worthShowing = 0.7;
const isSource = ({ path }: { path: string }) => !isTestFile(path);

/** Puts the code for one clause on the shelf, surest sign first. Says whether that was more than a guess. */
export async function searchFor({ text, verb }: Clause, pointers: Pointers, search: Search): Promise<boolean> {
  if (verb === "git") return true;
  const { shelf, budget, most, isQuestion } = search;
  const { named } = pointers;
  const wantsTests = speaksOf(text, isQuestion ? "tests" : "writing_tests");
  const subject = wordsOf(subjectOf(text) ?? "").length > 0 ? [`${subjectOf(text)}()`] : [];
  const query = [text.replace(orderIn(text) ?? "", ""), ...subject, ...pointers.earlier].join(" ");
  const isTraced = await showTraced(text, pointers.spots, search);
  if (!isTraced && !isQuestion && (await showLandmarks({ text, verb }, pointers, search))) return true;
  const isPlaced = named.some((path) => wantsTests || !isTestFile(path));

  // Searching the whole project is the slow part, and a named file leaves only other names to look for.
  const mayNeedNames = !budget.isDistractible || named.some((path) => languageOf(path)?.kind === "code");
  const isSettled = isTraced || (isPlaced && !(mayNeedNames && parseQuery(query).names.length > 0));
  const hits = isSettled ? [] : (await search.find(query)).filter((hit) => wantsTests || isSource(hit));
  const namedHits = hits.filter((hit) => hit.named);

  if (namedHits.length === 0 && speaksOf(text, "earlier_work")) await shelf.show(...pointers.recent.slice(0, most));
  // A small model builds a new function out of whatever it is shown, so it is shown only what the clause names.
  const standsAlone = budget.isDistractible && verb === "add" && !wantsTests && asksForNewPart(text);
  const isRelevant = (hit: Hit) => !standsAlone || languageOf(hit.path)?.kind !== "code" || isNamedIn(text, hit);
  for (const path of named)
    await showNamedFile(
      path,
      async () => (await search.find(query, [path])).filter(isRelevant),
      pointers,
      search,
      standsAlone,
    );

  const quoted = isPlaced || verb ? [] : await holdingNumbersOf(text, hits, shelf);
  const isGuess = !isTraced && !isPlaced && namedHits.length + quoted.length === 0;
  if (isPlaced)
    await shelf.show(
      ...best(
        namedHits.filter((hit) => !shelf.hasNamesake(hit)),
        1,
      ),
    );
  else if (shelf.isBusy) await shelf.show(...best(hits, 1));
  else if (!budget.isDistractible || isQuestion || verb === "add") await shelf.show(...best(hits, most), ...quoted);
  else if (isGuess) await (hits.length > most ? shelf.list(hits, query) : shelf.show(...hits));
  else await shelf.show(...narrowest(namedHits, quoted, hits, verb === undefined).slice(0, most));
  if (isGuess && !budget.isDistractible) await shelf.list(hits, query);

  if (wantsTests && verb === "add" && shelf.places.every(isSource)) await showNearestTest(text, search);
  return !isGuess;
}

/** Shows what the code on the shelf calls, so that an answer can follow it across files. */
export async function followReferences({ shelf, find, budget }: Search): Promise<void> {
  const calls = callsIn(shelf.text);
  const hits = calls ? (await find(calls)).filter((hit) => hit.named && isSource(hit)) : [];
  await shelf.show(...hits.slice(0, budget.hits - 1));
}

/** Of a traceback, the last and first lines in the code. If it has none there, the failing test and what that tries. */
async function showTraced(text: string, spots: NamedPath[], { shelf, files, find, most }: Search): Promise<boolean> {
  const inCode = spots.filter(isSource);
  const test = spots.find((spot) => !isSource(spot));
  for (const spot of [inCode.at(-1), inCode[0], test]) if (spot) await shelf.showAround(spot);
  if (inCode.length > 0 || !test) return inCode.length > 0;

  const imports = (await shelf.read(test.path))?.text.match(/^.*\b(?:import|from|require|use)\b.*$/gm) ?? [];
  const imported = pathsNamedIn(imports.join("\n").replace(/\.{1,2}\//g, ""), files).existing.map(({ path }) => path);
  const query = `${text}\n${shelf.places[0]?.symbol ?? ""}\n${callsIn(shelf.text)}`;
  const near = imported.length > 0 ? (await find(query, imported)).filter(isSource) : [];
  const far = (await find(query)).filter(isSource);
  await shelf.show(...(near.length > 0 ? [...best(near, most - 1), ...best(far, 1)] : best(far, most)));
  return true;
}

async function showNamedFile(
  path: string,
  hitsInside: () => Promise<Hit[]>,
  pointers: Pointers,
  search: Search,
  onlyHits: boolean,
): Promise<void> {
  const { named } = pointers;
  const own = pointers.mentions.filter((mention) => mention.path === path);
  const ranges = own.flatMap(({ startLine, endLine = 1 }) => (startLine ? [{ path, startLine, endLine }] : []));
  if (ranges.length > 0) return search.shelf.show(...ranges);
  const isMentioned = own.length > 0;
  const parts = async () => best(await hitsInside(), Math.ceil(search.most / named.length));
  if (onlyHits && !isMentioned) return search.shelf.show(...(await parts()).slice(0, 1));
  await search.shelf.showFile(path, parts, search.tokens / (named.length + (isMentioned ? 0 : 2)), isMentioned);
}

const isNamedIn = (text: string, { symbol }: Hit) =>
  symbol !== undefined && mentions(text, symbol.replace(/^.*\./, ""));

/** A new test goes beside the tests of the same file, in their style. */
async function showNearestTest(text: string, { shelf, find, files }: Search): Promise<void> {
  const [subject] = shelf.places;
  const related = subject ? relatedTests(subject.path, [...files]).slice(0, 1) : [];
  const query = `test ${wordsOf(`${posix.parse(subject?.path ?? "").name} ${subject?.symbol ?? ""}`).join(" ")} ${text}`;
  const [test] = (await find(query, related.length > 0 ? related : undefined)).filter((hit) =>
    isRunnableTest(hit.path),
  );
  if (test) await shelf.show(test);
}

/** A request that quotes a number is mostly about the one place that holds it. */
async function holdingNumbersOf(text: string, hits: Hit[], shelf: Shelf): Promise<Hit[]> {
  const numbersIn = (code: string): string[] => code.match(/(?<![\w.])\d[\d.]*\d\b/g) ?? [];
  const wanted = numbersIn(text);
  const holding: Hit[] = [];
  for (const hit of wanted.length > 0 ? hits : []) {
    const lines = (await shelf.read(hit.path))?.text.split("\n").slice(hit.startLine - 1, hit.endLine) ?? [];
    if (languageOf(hit.path)?.kind === "code" && numbersIn(lines.join("\n")).some((number) => wanted.includes(number)))
      holding.push(hit);
  }
  const innermost = holding.filter((hit) => !holding.some((other) => isMemberOf(hit, other)));
  return innermost.length <= 2 ? innermost : [];
}

const isMemberOf = (whole: Hit, { path, symbol }: Hit) => path === whole.path && symbol?.startsWith(`${whole.symbol}.`);

/** A change "to a class" is nearly always to one member, which is far quicker to write again. */
function narrowest(named: Hit[], quoted: Hit[], hits: Hit[], mayBeMember: boolean): Hit[] {
  if (named.length === 0) return quoted;
  return best(named, named.length).flatMap((whole) => {
    const members = [quoted, hits]
      .map((among) => among.filter((hit) => isMemberOf(whole, hit)))
      .find(({ length }) => length > 0);
    return mayBeMember && members ? best(members, members.length) : whole;
  });
}

/** Every definition that is named, or failing that the hits near the top. Of namesakes, too, only those near the top. */
function best(hits: Hit[], most: number): Hit[] {
  const named = hits.filter((hit) => hit.named);
  const nameOf = ({ symbol = "" }: Hit) => symbol.split(".").at(-1);
  const rivalOf = (hit: Hit) => (hit.named ? named.find((other) => nameOf(other) === nameOf(hit)) : hits[0]) ?? hit;
  return (named.length > 0 ? named : hits)
    .filter((hit) => hit.score >= rivalOf(hit).score * worthShowing)
    .slice(0, most);
}

/** The functions that some code calls, written as a query that names them. A method's name alone says too little. */
function callsIn(code: string): string {
  const calls = [...new Set(code.match(/\.?\b[A-Za-z_]\w{2,}(?=\()/g))].slice(0, 20);
  return calls.map((name) => (name.startsWith(".") ? name.slice(1) : `${name}()`)).join(" ");
}
