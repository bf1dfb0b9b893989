import type { Hit } from "../core/finder.ts";
import { perLength, rarity, saturate } from "../ranking/bm25.ts";
import { bestFirst } from "../ranking/rank.ts";
import { wordSplitter } from "../ranking/words.ts";
import type { Chunk } from "./chunks.ts";
import { lastPartOf, namesFile, type Query } from "./query.ts";

export type Candidate = Omit<Chunk, "text"> & { words: string[] };

export interface Scored<Item = Candidate> {
  chunk: Item;
  score: number;
  named: boolean;
}

/** What each word of the query is worth: the rarer, the more. */
type Values = Map<string, number>;

/** What a word earns for where it stands, in units of its value. Repeating it in the text earns up to 1 more. */
const worth = {
  inText: 0.4,
  inName: 0.35,
  wholeName: 0.4,
  asWritten: 0.25,
  inOwner: 0.4,
  inPath: 0.7,
  wholeFileName: 0.5,
  inFile: 0.25,
  neighbours: 0.2,
  inQuotes: 0.8,
};
/** In shares of the whole query's value. */
const share = { namedDefinition: 0.6, memberOfNamed: 0.45, namedFile: 0.8 };
const usualWords = 70;
/** The first words of a definition are its doc comment and signature, and count twice. */
const leadingWords = 20;

/** Scores chunks against a query, best first. `rarities` are those of its words in the whole project. */
export function scoreChunks<Item extends Candidate>(
  query: Query,
  chunks: Item[],
  rarities: ReadonlyMap<string, number>,
): Scored<Item>[] {
  const split = wordSplitter();
  const values = valuesOf(query, chunks, rarities);
  const whole = sum(values.values(), (value) => value) || 1;
  const worthOf = (words: Iterable<string>) => sum(words, (word) => values.get(word) ?? 0);
  const pairs = new Set(query.sequence.slice(1).map((word, i) => `${query.sequence[i]} ${word}`));
  const matchName = nameMatcher(values, split);

  const files = new Map<string, { byPath: number; byWords: number }>();
  for (const [path, words] of wordsByFile(chunks, values)) {
    const bare = path.replace(/\.\w+$/, "");
    const byPath =
      worth.inPath * matchName(bare).value +
      worth.wholeFileName * matchName(bare.slice(bare.lastIndexOf("/") + 1)).whole +
      (namesFile(query, path) ? share.namedFile * whole : 0);
    files.set(path, { byPath, byWords: worth.inFile * worthOf(words) });
  }

  const scored = chunks.map((chunk) => {
    const { path, name, symbol = "", words } = chunk;
    const { byPath = 0, byWords = 0 } = files.get(path) ?? {};
    const owner = symbol.slice(0, Math.max(0, symbol.lastIndexOf(name) - 1));
    const inName = matchName(name);
    const naming = namingOf(query, symbol, name);
    const own =
      scoreText(words, values, pairs) +
      worth.inQuotes * sum(query.phrases, (phrase) => (holds(words, phrase) ? worthOf(phrase) : 0)) +
      // The title of a test or a section is a sentence rather than a name.
      (worth.inName * inName.value + worth.wholeName * inName.whole) * Math.min(1, 4 / inName.length) +
      (query.written.has(name) ? worth.asWritten * inName.value : 0) +
      worth.inOwner * matchName(lastPartOf(owner)).value +
      whole * (share.namedDefinition * naming + (query.names.includes(owner) ? share.memberOfNamed : 0));
    const score = own + byPath > 0 ? ((own + byPath + byWords) * weightOf(query, chunk)) / whole : 0;
    return { chunk, score, named: naming >= 1 };
  });
  return bestFirst(scored.filter(({ score }) => score > 0));
}

/** A function outranks a field or loose lines, and source outranks the rest. */
export function weightOf(query: Query, { path, kind, name, symbol }: Candidate): number {
  const isField = kind === "value" && name !== symbol;
  return query.weightOf(path) * (kind === "lines" || isField ? 0.8 : 1);
}

/** The best as hits. Each hit in a file holds the next one there back a little, so that no file takes every place. */
export function hitsOf(scored: Scored[], limit: number): Hit[] {
  const seen = new Map<string, number>();
  const hits = scored.map(({ chunk: { path, symbol, startLine, endLine }, score, named }) => {
    const earlier = seen.get(path) ?? 0;
    seen.set(path, earlier + 1);
    const heldBack = named ? 1 : 0.85 ** Math.min(earlier, 5);
    return { path, ...(symbol ? { symbol } : {}), startLine, endLine, score: score * heldBack, named };
  });
  return bestFirst(hits).slice(0, limit);
}

/** Rarity among the candidates counts too, since that is what tells the definitions of one file apart. */
function valuesOf(query: Query, chunks: Candidate[], rarities: ReadonlyMap<string, number>): Values {
  const local = raritiesAmong(query, chunks);
  return new Map(
    [...query.words].map(([word, weight]) => {
      const here = local.get(word) ?? 0;
      return [word, weight * (0.3 * here + 0.7 * (rarities.get(word) ?? here))];
    }),
  );
}

export function raritiesAmong(query: Query, chunks: Candidate[]): Map<string, number> {
  return new Map(
    [...query.words.keys()].map((word) => {
      const holding = sum(chunks, ({ words }) => Number(words.includes(word)));
      return [word, rarity(holding || 1, chunks.length)];
    }),
  );
}

/** The `value` of the query's words in a name, and as `whole` the same again as far as they make up all of it. */
function nameMatcher(values: Values, split: (text: string) => string[]) {
  const partial = new Map<string, number>();
  /** A name may shorten a word, as `config` and `init` do, and so may the query. */
  const valueInName = (word: string) => {
    let value = values.get(word) ?? partial.get(word);
    if (value === undefined) {
      const akin = [...values].filter(([other]) => begins(other, word, 3) || begins(word, other, 4));
      value = 0.6 * Math.max(0, ...akin.map(([, value]) => value));
      partial.set(word, value);
    }
    return value;
  };
  return (name: string) => {
    const each = [...new Set(split(name))].map(valueInName);
    const value = sum(each, (value) => value);
    return { value, whole: value && value * (each.filter(Boolean).length / each.length) ** 2, length: each.length };
  };
}

function wordsByFile(chunks: Candidate[], values: Values): Map<string, Set<string>> {
  const files = new Map<string, Set<string>>();
  for (const { path, words } of chunks) {
    const found = files.get(path) ?? new Set();
    for (const word of words) if (values.has(word)) found.add(word);
    files.set(path, found);
  }
  return files;
}

/** BM25, and something for two words of the query that stand together here too. */
function scoreText(words: string[], values: Values, pairs: Set<string>): number {
  const counts = new Map<string, number>();
  const neighbours = new Map<string, number>();
  words.forEach((word, i) => {
    const value = values.get(word);
    if (value === undefined) return;
    counts.set(word, (counts.get(word) ?? 0) + (i < leadingWords ? 2 : 1));
    const next = words[i + 1] ?? "";
    if (pairs.has(`${word} ${next}`)) neighbours.set(`${word} ${next}`, value + (values.get(next) ?? 0));
  });
  const length = Math.max(words.length, usualWords / 2);
  return (
    sum(
      counts,
      ([word, count]) => (values.get(word) ?? 0) * (worth.inText + saturate(perLength(count, length, usualWords))),
    ) +
    worth.neighbours * sum(neighbours.values(), (value) => value)
  );
}

/** 1 or more when the query names this definition exactly, less for a near miss, 0 for none. */
function namingOf({ names }: Query, symbol: string, name: string): number {
  const loosely = (text: string) => text.replace(/[_-]/g, "").toLowerCase();
  let best = 0;
  for (const named of name ? names : []) {
    if (named.includes(".") && `.${symbol}`.endsWith(`.${named}`)) return 1.6;
    if (lastPartOf(named) === name) best = 1;
    else if (loosely(lastPartOf(named)) === loosely(name)) best = Math.max(best, 0.4);
  }
  return best;
}

const begins = (word: string, start: string, shortest: number) => start.length >= shortest && word.startsWith(start);

function holds(words: string[], phrase: string[]): boolean {
  return words.some((_, start) => phrase.every((word, i) => words[start + i] === word));
}

function sum<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}
