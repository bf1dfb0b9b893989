import { lineEnd, skipSpace, skipSpaceBack } from "../text.ts";
import type { Part } from "./part.ts";

const TOML_HEADER = /\[\[?((?:"[^"\n]*"|[^\]\n"])+)\]\]?/y;
const TOML_KEY = /((?:"[^"\n]*"|'[^'\n]*'|[\w. \t-])+)=[ \t]*/y;
const TOML_TOKEN = /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|[[\]{}\n]/g;
const INI_HEADER = /\[(.+)\]/y;
const INI_KEY = /([^\s#;=:[][^=:\n]*)[=:][ \t]*/y;

/** The tables and keys of TOML and INI. Their parsers give no positions, so the lines are scanned here. */
export function tableParts(language: string, text: string): Part[] {
  const [header, key, valueEnd] =
    language === "toml" ? [TOML_HEADER, TOML_KEY, tomlValueEnd] : [INI_HEADER, INI_KEY, iniValueEnd];
  const parts: Part[] = [];
  let table: Part | undefined;
  let start = skipSpace(text, 0);
  while (start < text.length) {
    const [opening, assignment] = [matchAt(header, text, start), matchAt(key, text, start)];
    let end = start;
    if (opening) {
      end += opening[0].length;
      table = { name: nameIn(opening), kind: "section", start, end, members: [] };
      parts.push(table);
    } else if (assignment) {
      const from = start + assignment[0].length;
      end = skipSpaceBack(text, valueEnd(text, from, start));
      const body = { start: Math.min(from, end), end };
      (table?.members ?? parts).push({ name: nameIn(assignment), kind: "key", start, end, body });
      if (table) table.end = end;
    }
    start = skipSpace(text, lineEnd(text, end));
  }
  return parts;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  const sticky = new RegExp(pattern);
  sticky.lastIndex = at;
  return sticky.exec(text);
}

function nameIn(match: RegExpExecArray): string {
  return (match[1] ?? "").replace(/["']/g, "").trim();
}

function tomlValueEnd(text: string, from: number): number {
  let depth = 0;
  for (let token = matchAt(TOML_TOKEN, text, from); token; ) {
    const [mark] = token;
    if (mark === "[" || mark === "{") depth++;
    else if (mark === "]" || mark === "}") depth--;
    else if (depth <= 0 && /^[#\n]/.test(mark)) return token.index;
    token = matchAt(TOML_TOKEN, text, token.index + mark.length);
  }
  return text.length;
}

/** A value goes on over the lines that are indented further than its key. */
function iniValueEnd(text: string, from: number, keyStart: number): number {
  const column = (at: number) => at - text.lastIndexOf("\n", at) - 1;
  let end = lineEnd(text, from);
  for (let next = skipSpace(text, end); next < text.length && column(next) > column(keyStart); ) {
    end = lineEnd(text, next);
    next = skipSpace(text, end);
  }
  return end;
}
