import { distance } from "fastest-levenshtein";
import { applyEdits, escapeRegExp, mentions, occurrences } from "../../code/text.ts";
import { proseOf } from "../../context/clauses.ts";
import { hintsAt, holds, orderIn } from "../../context/intent.ts";

const number = String.raw`\d(?:[\d_]|\.\d)*`;
const value = (name: string) =>
  String.raw`(?<![\w.])(?<${name}>${number}(?!\w)|"[^"\n]+"|'[^'\n]+'|\x60[^\x60\n]+\x60)`;
const gap = String.raw`(?: [^\s\d"'\x60]+){0,4}?,? `;
const forms = [
  `${value("old")}${gap}(?:to|with|->|=>|→|should (?:be|say|read)) ${value("new")}`,
  `${value("new")}${gap}(?:instead of|rather than|not) ${value("old")}`,
].map((form) => new RegExp(form, "i"));

/**
 * The code with one value put in place of another, where that is all that the words ask: "from 20 to 50", or
 * "set it to 50" of a definition that holds one number. A model would take seconds to do the same, and less surely.
 */
export function swapped(code: string, clause: string): string | undefined {
  const prose = proseOf(clause);
  const values = [...prose.matchAll(new RegExp(value("any"), "g"))].map(([text]) => text);
  const { old, new: next } =
    forms.map((form) => form.exec(prose)?.groups).find(Boolean) ?? implied(prose, values, code);
  // With a call or a further value, the words are an example of a fault.
  if (
    !old ||
    !next ||
    new Set(values.filter((text) => /^\d/.test(text) === /^\d/.test(old))).size > 2 ||
    /\w\([^)]|\b(returns?|gives?|prints?|shows?) \S+ instead/.test(prose)
  )
    return undefined;
  if (hintsAt(prose, "add") && !/too \w+/.test(prose)) return undefined;
  if (/ and (?!\d)/.test(prose) && prose.split(/ and /).slice(1).some(orderIn)) return undefined;

  const [from = "", to = ""] = [old, next].map((text) => text.replace(/^(["'`])(.*)\1$/, "$2"));
  const isNumber = from === old;
  const pattern = new RegExp(isNumber ? `(?<![\\w.])${escapeRegExp(from)}(?!\\w|\\.\\d)` : escapeRegExp(from), "g");
  const lines = code.split("\n").filter((line) => !/^\s*(#|\/\/|\/?\*)/.test(line) && line.match(pattern));
  if (from === to || /[\\"'`]/.test(to) || lines.length === 0 || (isNumber && lines.length > 1 && from.length < 4))
    return undefined;
  // Of two factors that are alike, the words do not say which is meant.
  return new RegExp(`${pattern.source} ?[*+] ?${pattern.source}`).test(code)
    ? undefined
    : code.replace(pattern, () => to);
}

/** The old value goes without saying when the code is one line with one number, or when only one of two is in it. */
function implied(prose: string, values: string[], code: string): { old?: string; new?: string } {
  const lines = code.split("\n").filter((line) => line.trim() && !/^\s*(#|\/\/|\/?\*)/.test(line));
  const held: string[] = lines.join("\n").match(new RegExp(String.raw`(?<![\w.])${number}(?!\w)`, "g")) ?? [];
  const numbers = [...new Set(values)].filter((text) => /^\d/.test(text));
  const [next, other] = numbers.filter((text) => !held.includes(text));
  if (!next || other) return {};
  const old = numbers.find((text) => held.includes(text));
  const isStated = new RegExp(`\\b(?:to|make it|be) ${escapeRegExp(next)}\\b|\\btoo \\w+`, "i").test(prose);
  if (old) return isStated ? { old, new: next } : {};
  const defaults = lines[0]?.match(new RegExp(`(?<=[(,] ?\\w+ ?= ?)${number}(?=[,)])`, "g")) ?? [];
  const isUnitless = !new RegExp(`${escapeRegExp(next)} ?(?:m?s|sec|min|hour|day|week|[kmg]i?b|%|percent)`, "i").test(
    prose,
  );
  if (defaults.length === 1 && isUnitless && /\bdefault/i.test(prose)) return { old: defaults[0], new: next };
  // A word after the number may be a unit that the code does not share.
  const isBare = new RegExp(`\\bto ${escapeRegExp(next)}(?:$|[.,;]| in | and )`).test(prose);
  const isAlone = lines.length === 1 && held.length === 1 && !/[<>^~[]/.test(lines[0] ?? "");
  return isBare && isAlone ? { old: held[0], new: next } : {};
}

/** The text with a word put right, where the request gives both spellings and the text holds the one that it gives first. */
export function respelled(text: string, clause: string): string | undefined {
  if (!holds(clause, "typos?|misspel\\w+|spel\\w+|says")) return undefined;
  const words = [...new Set(clause.match(/[\p{L}_]{5,}/gu))];
  for (const [index, wrong] of words.entries()) {
    const right = words
      .slice(index + 1)
      .find((word) => distance(word, wrong) <= 2 && word.toLowerCase() !== wrong.toLowerCase());
    const isQuoted = holds(clause, `(?:says|typo\\W*)(?: \\S+){0,2} \\W?${wrong}|${wrong}\\W? (?:should|->|=>|to)`);
    if (right && isQuoted && mentions(text, wrong))
      return applyEdits(
        text,
        occurrences(text, wrong).map((span) => ({ ...span, text: right })),
      );
  }
  return undefined;
}
