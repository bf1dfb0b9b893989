import { proseOf } from "../../context/clauses.ts";
import { patternOf, speaksOf } from "../../context/cues.ts";

const version = /\d+\.\d+(?:\.\d+)?/;
const date = /\d{4}-\d\d-\d\d/;
const bullet = /^\s*[-*+] /m;
const groups: [RegExp, string][] = [
  [/^fix/i, "Fixed"],
  [/^(add|new|support)/i, "Added"],
  [/^(remov|drop)/i, "Removed"],
];

export const capitalised = (text: string) =>
  text.replace(/^[a-z](?=[a-z']*\b(?![_.(]))/, (letter) => letter.toUpperCase());

/** What a request says that a document should say, an item at a time: its quotations, or all after a colon or "saying". */
export function statementsIn(request: string): string[] {
  const prose = proseOf(request);
  const quoted = [...prose.matchAll(/"([^"\n]+ [^"\n]+)"/g)].map(([, text = ""]) => text);
  // After a colon, "says" is one of the words to write down.
  const saying = prose.includes(": ") ? ": " : patternOf("saying");
  const lead = new RegExp(`^.*(?:${saying}|${date.source}\\)?[,.]? )`, "s");
  const rest = prose.replace(lead, "");
  const isStatement = rest !== prose && !speaksOf(rest, "about_the_text") && !version.test(rest.slice(0, 6));
  const items = quoted.length > 0 ? quoted : isStatement ? rest.split(/; |\n[-*] /) : [];
  return items.filter((item) => item.includes(" "));
}

/** A changelog with a new entry on top. A small model would copy the old entry's words. */
export function withRelease(text: string, number: string, request: string): string | undefined {
  const at = text.search(/^(?:#+ )?[*_[]{0,2}(?:v|version |release )?\d+\.\d+/im);
  const entry = at < 0 ? undefined : entryLike(text.slice(at, at + 1000), number, request);
  return entry && `${text.slice(0, at)}${entry}\n\n${text.slice(at)}`;
}

/** An entry in the shape of the `newest`, with the user's own words, and today's date unless they give one. */
function entryLike(newest: string, number: string, request: string): string | undefined {
  const items = statementsIn(request).map(capitalised);
  const lines = newest.split("\n");
  const at = lines.findIndex((line) => bullet.test(line));
  const [day = new Date().toLocaleDateString("sv")] = date.exec(request) ?? [];
  const above = lines.slice(0, at).join("\n");
  const [bare] = version.exec(number) ?? [];
  // A link in a heading, or a paragraph under it, is about that release alone.
  const isPlain =
    !above.includes("](") && above.split("\n").filter((line) => /[a-z]{3}.* .* .* /i.test(line)).length === 0;
  if (
    items.length === 0 ||
    at < 0 ||
    !bare ||
    !isPlain ||
    (date.test(request) && !date.test(above)) ||
    /\d{4}/.test(above.replace(date, ""))
  )
    return undefined;

  const group = groups.find(([words]) => words.test(items[0] ?? ""))?.[1] ?? "Changed";
  const head = above
    .replace(version, bare)
    .replace(date, day)
    .replace(/(?<=^#+ )(Added|Changed|Fixed|Removed|Deprecated|Security)$/m, group)
    .replace(/^(.+)\n([-=~+^*])\2{2,}$/m, (whole, title: string, mark: string) =>
      whole.length > 2 * title.length ? whole : `${title}\n${mark.repeat(title.length)}`,
    );
  const mark = /^\s*[-*+] +/.exec(lines[at] ?? "")?.[0];
  return [head, ...items.map((item) => mark + item)].join("\n");
}

/** A changelog with the user's words as the last item of the list that follows line `heading`. */
export function withItems(text: string, heading: number, request: string): string | undefined {
  const items = statementsIn(request).map(capitalised);
  const lines = text.split("\n");
  const first = lines.findIndex((line, index) => index >= heading && (bullet.test(line) || /^#|\d\.\d/.test(line)));
  const mark = /^\s*[-*+] +/.exec(lines[first] ?? "")?.[0];
  if (items.length === 0 || !mark) return undefined;
  const after = lines.findIndex((line, index) => index > first && !bullet.test(line) && !/^\s+\S/.test(line));
  return lines.toSpliced(after < 0 ? lines.length : after, 0, ...items.map((item) => mark + item)).join("\n");
}
