import type { Definition } from "../../code/definitions.ts";
import { escapeRegExp, mentions } from "../../code/text.ts";
import { lastPartOf } from "../../index/query.ts";
import { bestFirst } from "../../ranking/rank.ts";
import { wordsOf } from "../../ranking/words.ts";
import { speaksOf } from "../cues.ts";
import { orderIn } from "../intent.ts";
import { literalsIn } from "./code-targets.ts";
import type { Lookup, Target } from "./lookup.ts";

/** A key of a settings file, read against some words. */
export interface Key extends Target {
  definition: Definition;
  isTable: boolean;
  isList: boolean;
  /** The words give its whole name, or its value. */
  isMeant: boolean;
}

/** What each sign adds to a key's score, where its whole name, if no other key shares it, has 1. */
const worth = { wordOfTable: 0.6, wordOfValue: 0.3, holdsLiteral: 1.2, listOfNumbers: 0.5, depth: -0.02 };
const mostFiles = 8;

/** Every key of these files, likeliest first. `echoes` is an earlier clause that says what to do. */
export async function rankKeys(
  prose: string,
  echoes: string | undefined,
  paths: string[],
  lookup: Lookup,
): Promise<Key[]> {
  const implied = speaksOf(prose, "lowest_version")
    ? "requires engines version"
    : speaksOf(prose, "releasing")
      ? "version"
      : "";
  const spoken = `${prose.replace(orderIn(prose.replace(/^\S+: /, "")) ?? "", "")} ${implied}`;
  const words = new Set(wordsOf(spoken).filter((word) => !speaksOf(word, "framing")));
  const literals = literalsIn(`${prose} ${echoes ?? ""}`);
  const keys = (await Promise.all(paths.slice(0, mostFiles).map((path) => lookup.targetsIn(path)))).flat();
  const names = keys.map(({ definition }) => wordsOf(definition.name));
  const rarityOf = (word: string) => 1 / Math.sqrt(names.filter((name) => name.includes(word)).length || 1);
  const tables = new Set(keys.map(({ path, definition }) => `${path}\0${definition.parent}`));
  // "rust-version" is another key than "version".
  const isPartOfOther = (name: string) =>
    mentions(prose, name) && !new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`).test(prose);

  const scored = keys.map((key) => {
    const { path, symbol = "", code } = key;
    const name = lastPartOf(key.definition.name);
    const own = wordsOf(name);
    const shared = own.filter((word) => words.has(word));
    const others = (text: string) =>
      [...new Set(wordsOf(text))].filter((word) => words.has(word) && !own.includes(word));
    const isTable = tables.has(`${path}\0${symbol}`);
    const isList = /^[^\n]*(\[|:\s*\n\s*- )/.test(code) && !code.startsWith("[");
    const inValue = isTable ? [] : others(code).filter((word) => !/^\d/.test(word));
    const holdsLiteral = !isTable && literals.some((literal) => mentions(code, literal));
    const score =
      (shared.reduce((sum, word) => sum + rarityOf(word), 0) * shared.length) / (own.length || 1) +
      worth.wordOfTable * others(symbol).length * Number(shared.length + inValue.length > 0) +
      worth.wordOfValue * Math.min(inValue.length, 3) +
      worth.holdsLiteral * Number(holdsLiteral) +
      worth.listOfNumbers * Number(isList && shared.length > 0 && /\d/.test(prose) && /\d/.test(code)) +
      worth.depth * symbol.split(".").length;
    const isNamed = shared.length === own.length;
    const isMeant = holdsLiteral || (isNamed && !isPartOfOther(name)) || (isList && score > 0.5);
    return { ...key, isTable, isList, isMeant, score: isNamed || isList || holdsLiteral ? score : score * 0.6 };
  });
  return bestFirst(scored);
}
