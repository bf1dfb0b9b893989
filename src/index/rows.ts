import { maskSecrets } from "../code/secrets.ts";
import type { Chunk } from "./chunks.ts";
import { hashOf } from "./hash.ts";
import type { Candidate } from "./score.ts";

/** A chunk as it is stored. */
export type Row = Omit<Chunk, "text"> & {
  /** The words of the path and symbol, a bar, and the words of the text. */
  words: string;
  /** The start of the text, to be embedded. */
  passage: string;
  /** Names the passage's vector. Empty for a chunk that gets none. */
  key: string;
};

export type KeyedCandidate = Candidate & Pick<Row, "key">;

/** Within the context of the smallest embedders. What a definition is about shows at its start. */
const passageCharacters = 700;

export const blankRow: Row = {
  path: "",
  symbol: "",
  name: "",
  kind: "lines",
  startLine: 0,
  endLine: 0,
  words: "",
  passage: "",
  key: "",
};

export function rowOf({ text, symbol = "", ...chunk }: Chunk, split: (text: string) => string[]): Row {
  const masked = maskSecrets(text);
  const words = split(masked);
  // A setting, a field or a style rule has too few words to mean much, and there can be thousands.
  const passage = ["key", "rule", "value"].includes(chunk.kind) && words.length < 12 ? "" : condensed(masked);
  return {
    ...chunk,
    symbol,
    words: `${split(`${chunk.path} ${symbol}`).join(" ")} | ${words.join(" ")}`,
    passage,
    key: passage && hashOf(`${symbol}\n${passage}`),
  };
}

function condensed(text: string): string {
  return text
    .slice(0, 3 * passageCharacters)
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, passageCharacters);
}

export function candidateOf({ path, symbol, name, kind, startLine, endLine, words, key }: Row): KeyedCandidate {
  return { path, symbol, name, kind, startLine, endLine, key, words: words.slice(words.indexOf("|") + 2).split(" ") };
}
