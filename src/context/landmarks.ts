import { definitionsOf } from "../code/definitions.ts";
import { languageOf } from "../code/language.ts";
import type { TextFile } from "../core/change.ts";
import { wordsOf } from "../ranking/words.ts";
import type { Pointers, Search } from "./clause-search.ts";
import type { Clause } from "./clauses.ts";
import { speaksOf } from "./intent.ts";

const manifests = ["package.json", "pyproject.toml", "Cargo.toml"];
const changelog = /(^|\/)(change(log|s)|history|news)(\.\w+)?$/i;

/**
 * In a document or a settings file, some places are surer than any ranking: the text that the clause quotes, the key
 * that it names, the top of a changelog. Says whether the clause's one file has such a place, and shows it.
 */
export async function showLandmarks(
  { text, verb }: Clause,
  { named, mentions }: Pointers,
  { shelf, files }: Search,
): Promise<boolean> {
  const [path, other] =
    named.length === 0 && speaksOf(text, "packaging") ? manifests.filter((name) => files.includes(name)) : named;
  const file =
    path && !other && mentions.length === 0 && languageOf(path)?.kind !== "code" ? await shelf.read(path) : undefined;
  if (!file) return false;
  const line =
    (verb === "add" ? undefined : quotedLine(text, file)) ??
    (await keyLine(text, file)) ??
    (verb === "add" ? await newestLine(file) : undefined);
  if (line) await shelf.showAround({ path: file.path, line });
  return line !== undefined;
}

function quotedLine(clause: string, { text }: TextFile): number | undefined {
  const quotes = [...clause.matchAll(/(?<!\w)(["'`])(.{3,}?)\1(?!\w)/g)].map(([, , quote = ""]) => quote);
  const once = quotes.find((quote) => text.split(quote).length === 2);
  return once ? text.slice(0, text.indexOf(once)).split("\n").length : undefined;
}

/** The key whose name the clause holds whole: the one with most of its path there too, and of those the shallowest. */
async function keyLine(clause: string, file: TextFile): Promise<number | undefined> {
  if (languageOf(file.path)?.kind !== "data") return undefined;
  const words = new Set(wordsOf(clause.replace(/\S+\.(json|toml|ya?ml)\b/g, "")));
  const shared = (symbol: string) => wordsOf(symbol).filter((word) => words.has(word)).length;
  const [best, next] = (await definitionsOf(file))
    .filter(({ name }) => shared(name) > 0 && shared(name) === wordsOf(name).length)
    .map(({ symbol, startLine }) => ({ startLine, score: shared(symbol) * 10 - symbol.split(".").length }))
    .sort((a, b) => b.score - a.score);
  return best && best.score !== next?.score && best.score >= 8 ? best.startLine : undefined;
}

async function newestLine(file: TextFile): Promise<number | undefined> {
  if (!changelog.test(file.path)) return undefined;
  return (await definitionsOf(file)).find(
    ({ startLine, endLine }) =>
      endLine > startLine + 1 && /^\s*[-*] /m.test(file.text.split("\n").slice(startLine, endLine).join("\n")),
  )?.startLine;
}
