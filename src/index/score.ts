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

const E = (n: string, d: number) => Number(process.env[n] ?? d);
/** Each is in units of one word's rarity, so a perfect match in the text alone is worth 1 for each word. */
const worth = {
  wordInName: E("WN", 0.5),
  wholeName: E("WW", 0.6),
  wordInOwner: E("WO", 0.3),
  wordInPath: E("WP", 0.5),
  wordInFile: E("WF", 0.25),
  neighbours: E("WB", 0.2),
  phrase: 0.6,
};
/** These are shares of the whole request's worth. */
const share = { namedDefinition: E("SN", 0.6), memberOfNamed: 0.45, namedFile: E("SF", 0.6) };
const usualWords = E("UW", 60);
/** The first words of a definition are its doc comment and signature, and count twice. */
const leadingWords = E("LW", 20);

/**
 * Scores chunks against a query, best first. `rarities` are those of the whole project; how rare a word is among
 * the candidates counts as much, since that is what tells the definitions of one file apart.
 */
export function scoreChunks<Item extends Candidate>(
  query: Query,
  chunks: Item[],
  rarities: ReadonlyMap<string, number>,
): Scored<Item>[] {
  const split = wordSplitter();
  const values = valuesOfWords(query, chunks, rarities);
  const whole = sum(values.values(), (value) => value) || 1;
  const worthOf = (words: Iterable<string>) => sum(words, (word) => values.get(word) ?? 0);
  const pairs = new Set(query.sequence.slice(1).map((word, i) => `${query.sequence[i]} ${word}`));
  /** A word of a name may be short for a word of the request: `config`, `auth`, `init`. */
  const valueInName = (word: string) =>
    values.get(word) ?? 0.6 * Math.max(0, ...[...values].map(([other, value]) => (shortens(word, other) ? value : 0)));

  const files = new Map<string, { byPath: number; byWords: number }>();
  for (const [path, words] of wordsByFile(chunks, values)) {
    const inPath = sum(new Set(split(path.replace(/\.\w+$/, ""))), valueInName);
    const byPath = worth.wordInPath * inPath + (namesFile(query, path) ? share.namedFile * whole : 0);
    files.set(path, { byPath, byWords: worth.wordInFile * worthOf(words) });
  }

  const scored = chunks.map((chunk) => {
    const { name, symbol = "", words } = chunk;
    const { byPath = 0, byWords = 0 } = files.get(chunk.path) ?? {};
    const owner = symbol.slice(0, Math.max(0, symbol.lastIndexOf(name) - 1));
    const nameValues = [...new Set(split(name))].map(valueInName);
    const inName = sum(nameValues, (value) => value);
    const covered = inName && nameValues.filter(Boolean).length / nameValues.length;
    const naming = namingOf(query, symbol, name);
    const score =
      byPath +
      scoreText(words, values, pairs) +
      worth.phrase * sum(query.phrases, (phrase) => (holds(words, phrase) ? worthOf(phrase) : 0)) +
      (worth.wordInName + worth.wholeName * covered ** 2) * inName +
      worth.wordInOwner * worthOf(new Set(split(owner))) +
      whole * share.namedDefinition * naming +
      (query.names.includes(owner) ? whole * share.memberOfNamed : 0);
    return { chunk, named: naming >= 1, score: score && ((score + byWords) * weightOf(query, chunk)) / whole };
  });
  return bestFirst(scored.filter(({ score }) => score > 0));
}

/** Definitions outrank loose lines, and source outranks the rest. */
export function weightOf(query: Query, { path, kind }: Candidate): number {
  return query.weightOf(path) * (kind === "lines" ? 0.8 : 1);
}

export function hitOf({ chunk: { path, symbol, startLine, endLine }, score, named }: Scored): Hit {
  return { path, ...(symbol ? { symbol } : {}), startLine, endLine, score, named };
}

function valuesOfWords(query: Query, chunks: Candidate[], rarities: ReadonlyMap<string, number>) {
  return new Map(
    [...query.words].map(([word, weight]) => {
      const holding = chunks.filter(({ words }) => words.includes(word)).length;
      const local = rarity(Math.max(holding, 1), chunks.length);
      return [word, (weight * (local + (rarities.get(word) ?? local))) / 2];
    }),
  );
}

function wordsByFile(chunks: Candidate[], values: Map<string, number>): Map<string, Set<string>> {
  const files = new Map<string, Set<string>>();
  for (const { path, words } of chunks) {
    const found = files.get(path) ?? new Set();
    for (const word of words) if (values.has(word)) found.add(word);
    files.set(path, found);
  }
  return files;
}

function scoreText(words: string[], values: Map<string, number>, pairs: Set<string>): number {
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
    sum(counts, ([word, count]) => (values.get(word) ?? 0) * saturate(perLength(count, length, usualWords))) +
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

function shortens(word: string, other: string): boolean {
  return (
    Math.min(word.length, other.length) >= 3 && (other.startsWith(word) || (other.length > 3 && word.startsWith(other)))
  );
}

function holds(words: string[], phrase: string[]): boolean {
  return words.some((_, start) => phrase.every((word, i) => words[start + i] === word));
}

function sum<Item>(items: Iterable<Item>, worthOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += worthOf(item);
  return total;
}
