import { existsSync } from "node:fs";
import { join } from "node:path";
import ignore from "ignore";
import { isTestFile } from "../code/language.ts";
import { readDefaults } from "../config/defaults.ts";
import type { Project } from "../core/project.ts";

export interface Ban {
  rule: string;
  covers(path: string): boolean;
}

/** Described in defaults/bans.toml. */
interface Wording {
  verbs: string;
  forms: string[];
  condition: string;
  aside: string;
  filler: string;
}

const maxRuleLength = 1000;

/** The rules that forbid whole paths. One about part of a file, or with a condition, is left to the model. */
export function bansIn(rules: string[], project: Project): Ban[] {
  if (rules.length === 0) return [];
  const wording = readDefaults<Wording>("bans");
  const pattern = (source: string) => new RegExp(source.replaceAll("VERBS", wording.verbs), "i");
  const forms = wording.forms.map(pattern);
  const [condition, aside] = [pattern(wording.condition), pattern(wording.aside)];
  const filler = new Set(wording.filler.split(/\s+/));

  return rules.flatMap((rule) =>
    sentencesOf(rule).flatMap((sentence) => {
      const [main = "", exception = ""] = sentence.split(/,? \(?(?:except|other than|apart from) /i);
      const subject = forms.map((form) => form.exec(main)?.[1]).find(Boolean);
      if (!subject || condition.test(sentence)) return [];
      const [banned, spared] = [subject, exception].map((text) => matcher(text.split(aside, 1)[0] ?? "", filler));
      if (exception && !spared) return [];
      const applies = (path: string) => !/\bexisting\s/i.test(subject) || existsSync(join(project.root, path));
      const covers = (path: string) => Boolean(banned?.(path) && !spared?.(path) && applies(path));
      return { rule: rule.trim(), covers };
    }),
  );
}

function sentencesOf(rule: string): string[] {
  if (rule.length > maxRuleLength) return [];
  return rule
    .replace(/^\s*(?:[-*+>]|\d+[.)])\s+/, "")
    .replace(/(?<![\w/])\*\*(\w[^*]*)\*\*(?![\w/])/g, "$1")
    .replace(/\s+/g, " ")
    .split(/[.!;](?: |$)/)
    .map((sentence) => sentence.trim());
}

/** Reads "the migrations folder, `dist/` or any .lock files", as far as each item names a path and nothing else. */
function matcher(list: string, filler: Set<string>): ((path: string) => boolean) | undefined {
  const tests: ((path: string) => boolean)[] = [];
  for (const item of list.split(/,? (?:and|or|nor) |, /i)) {
    const words = [...item.matchAll(/[`"“]([^`"”]+)[`"”]|[^\s)]+/g)]
      .filter(([word]) => !filler.has(word.toLowerCase()))
      .map(([word, inQuotes]) => inQuotes ?? word.replace(/^'|'$/g, ""));
    const [name] = words;
    if (!name || words.length > 1) break;
    tests.push(pathTest(name, /\bfiles?$/i.test(item)));
  }
  return tests.length > 0 ? (path) => tests.some((test) => test(path)) : undefined;
}

function pathTest(name: string, isKindOfFile: boolean): (path: string) => boolean {
  if (isKindOfFile && /^tests?$/i.test(name)) return isTestFile;
  const bare = name.replaceAll("\\", "/").replace(/^\.?\//, "");
  const patterns = [`**/${bare.replace(/[[\]]/g, "\\$&")}`];
  if (isKindOfFile && /^\.?\w+$/.test(bare)) patterns.push(`*.${bare.replace(".", "")}`, `**/${bare}s/`);
  const matching = ignore().add(patterns);
  return (path) => ignore.isPathValid(path) && matching.ignores(path);
}
