import { languageOf } from "../code/language.ts";
import { wordsOf } from "../ranking/words.ts";
import { fileWeights, searchDefaults } from "./roles.ts";

/** A request, taken apart once for scoring. */
export interface Query {
  /** Each distinct word, with how much it counts before its rarity is known. */
  words: Map<string, number>;
  /** The words in order, for rewarding neighbours that stay neighbours. */
  sequence: string[];
  /** Names that are written like code, such as `parseDate` and `Cart.total`. */
  names: string[];
  /** Every word as it was written, any of which may be a name all the same. */
  written: Set<string>;
  /** What may be paths or file names, in lower case. */
  paths: string[];
  /** Text in quotes, in words. */
  phrases: string[][];
  weightOf(path: string): number;
}

const taskWords = new Set(wordsOf(searchDefaults.task_words));
/** A pasted log is searched by its beginning. */
const mostCharacters = 4000;
const mostWords = 48;

const dottedName = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|#|->)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const quoted = /"([^"\n]+)"|`([^`\n]+)`|(?<!\w)'([^'\n]+)'(?!\w)|“([^”\n]+)”/g;
const looksLikePath = /[./]|.file$|^(?:readme|changelog|licen[cs]e)$/;
const kinds = "(?:function|method|class|struct|interface|enum|constant|helper|property)";
const kindBefore = new RegExp(`\\b${kinds} (?:called |named )?$`, "i");
const kindAfter = new RegExp(`^ ${kinds}\\b`, "i");

export function parseQuery(request: string): Query {
  const text = request.slice(0, mostCharacters).trim();
  const paths = (text.match(/[\p{L}\p{N}_./\\-]+/gu) ?? []).map((token) =>
    token
      .replaceAll("\\", "/")
      .replace(/^\.\/|[./]+$/g, "")
      .toLowerCase(),
  );
  // The ending of a file name would match every file of its kind.
  const sequence = wordsOf(text.replace(/(?<=\w)\.\w+\b(?!\()/g, (ending) => (isFileName(`a${ending}`) ? "" : ending)));
  const distinct = [...new Set(sequence)].slice(0, mostWords);
  const named = { paths: [...new Set(paths)].filter((token) => looksLikePath.test(token)) };
  const byRole = fileWeights(text);
  return {
    ...named,
    words: new Map(distinct.map((word) => [word, taskWords.has(word) ? 0.35 : 1])),
    sequence: sequence.filter((word) => distinct.includes(word)),
    names: namesIn(text),
    written: new Set(text.match(/[\p{L}\p{N}_$]+/gu)),
    phrases: [...text.matchAll(quoted)].map(([whole]) => wordsOf(whole)).filter((words) => words.length > 0),
    weightOf: (path) => (namesFile(named, path) ? Math.max(1, byRole(path)) : byRole(path)),
  };
}

const isFileName = (name: string) => languageOf(name) !== undefined;

function namesIn(text: string): string[] {
  const names = [...text.matchAll(dottedName)].filter(({ 0: name, index }) => {
    const before = text.slice(Math.max(0, index - 20), index);
    const after = text.slice(index + name.length, index + name.length + 20);
    if (after.startsWith("(")) return true;
    if (isFileName(name) || /^(?:e\.g|i\.e)$/i.test(name) || /[/\\]$/.test(before) || /^[/\\]/.test(after))
      return false;
    return (
      name === text ||
      /[_$.:#>]|[\p{Ll}\p{N}]\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u.test(name) ||
      (/[`'"]$/.test(before) && /^[`'"]/.test(after)) ||
      (/^\p{Lu}\p{Ll}/u.test(name) && /[\p{L},] $/u.test(before)) ||
      (wordsOf(name).some((word) => !taskWords.has(word)) && (kindBefore.test(before) || kindAfter.test(after)))
    );
  });
  return [...new Set(names.map(([name]) => name.replace(/::|#|->/g, ".")))];
}

export const lastPartOf = (name: string) => name.slice(name.lastIndexOf(".") + 1);

export function namesFile({ paths }: Pick<Query, "paths">, path: string): boolean {
  if (paths.length === 0) return false;
  const whole = `/${path.toLowerCase()}`;
  const bare = whole.replace(/(?<=[^/])\.\w+$/, "");
  return paths.some((named) => whole.endsWith(`/${named}`) || bare.endsWith(`/${named}`) || named.endsWith(whole));
}
