import { stemmer } from "stemmer";
import { readDefaults } from "../config/defaults.ts";

const stopWords = new Set(readDefaults<{ words: string }>("stop-words").words.split(/\s+/));

const runs = /[\p{L}\p{M}\p{N}]+/gu;
const unspaced = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}ー";
const isUnspaced = new RegExp(`^[${unspaced}]`, "u");
/** The parts of `parseHTTPHeaders2`, with a plural acronym such as `URLs` kept whole. */
const parts = new RegExp(
  `[${unspaced}]+|\\p{N}+|\\p{Lu}{2,}s(?!\\p{Ll})|\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?[\\p{Ll}\\p{M}]+|[\\p{L}\\p{M}]+`,
  "gu",
);
/** Anything longer is a hash or encoded data. */
const longestRun = 100;
const mostRemembered = 50_000;

/** The words of prose or code: split at camelCase and underscores, in lower case, stemmed, without stop words. */
export function wordsOf(text: string): string[] {
  return wordSplitter()(text);
}

/** A `wordsOf` that remembers its work, for splitting many texts with one vocabulary. */
export function wordSplitter(): (text: string) => string[] {
  const known = new Map<string, string[]>();
  return (text) => {
    const words: string[] = [];
    for (const run of text.match(runs) ?? []) {
      let split = known.get(run);
      if (!split) {
        split = splitRun(run);
        if (known.size >= mostRemembered) known.clear();
        known.set(run, split);
      }
      for (const word of split) words.push(word);
    }
    return words;
  };
}

function splitRun(run: string): string[] {
  if (run.length > longestRun && /^\w+$/.test(run)) return [];
  return (run.match(parts) ?? []).flatMap((part) => {
    if (isUnspaced.test(part)) return pairsOf([...part]);
    const word = part.toLowerCase();
    return stopWords.has(word) || /^[a-z]$/.test(word) ? [] : [stemmer(word)];
  });
}

/** Scripts written without spaces are matched by overlapping pairs of characters. */
function pairsOf(characters: string[]): string[] {
  return characters.length === 1 ? characters : characters.slice(1).map((next, i) => characters[i] + next);
}
