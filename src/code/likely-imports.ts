import { posix } from "node:path";
import { readDefaults } from "../config/defaults.ts";
import type { TextFile } from "../core/change.ts";
import { isCommonJs } from "./editing/merge-imports.ts";
import { readSource, type Source } from "./editing/source.ts";
import { isEcmaScript } from "./grammars.ts";
import { resolveModule, SCRIPT_ENDING } from "./names/modules.ts";
import { mentions } from "./text.ts";

const { python_modules: pythonModules } = readDefaults<{ python_modules: string[] }>("imports");

/**
 * Import lines that new code needs and a model tends to forget: for a module of Python's library, or for a function or
 * class of one of `others`. A name that the file or the code already has is left alone.
 */
export async function likelyImports(file: TextFile, code: string, others: TextFile[]): Promise<string> {
  const source = await readSource(file);
  const isPython = source.language === "python";
  if (!isPython && !isEcmaScript(source.language)) return "";
  const isBound = (name: string) =>
    mentions(file.text, name) ||
    new RegExp(
      `(?:import|require|def|function|class|as|for)\\b.*\\b${name}\\b(?!\\(.*\\)[^:{]*$)|\\b${name} ?[=,:)}]`,
      "m",
    ).test(code);
  const isNeeded = (name: string, next: string) =>
    new RegExp(`(?<![\\w.$])${name}\\${next}`).test(code) && !isBound(name);
  const lines = isPython ? pythonModules.filter((name) => isNeeded(name, ".")).map((name) => `import ${name}`) : [];

  for (const { path, text } of others.filter(({ path }) => path !== file.path)) {
    const other = await readSource({ path, text });
    const isKin = isPython ? other.language === "python" : isEcmaScript(other.language);
    const isExported = (name: string, head: number) =>
      isPython ||
      /^export (?!default)/.test(text.slice(head, head + 15)) ||
      other.exports.some(({ brackets, entries }) => brackets && entries.some(({ local }) => local === name));
    const names = other.definitions
      .filter(
        ({ name, parent, head }) =>
          isKin && !parent && /^\w+$/.test(name) && isNeeded(name, "(") && isExported(name, head),
      )
      .map(({ name }) => name);
    if (names.length > 0) lines.push(importLine(source, other, names.join(", ")));
  }
  return lines.map((line) => `${line}\n`).join("");
}

/** Names the module as the file does already, if it does. */
function importLine(file: Source, other: Source, names: string): string {
  const known = file.imports.find(({ module }) => resolveModule(module, file.path, new Set([other.path])))?.module;
  if (file.language === "python") {
    return `from ${known ?? other.path.replace(/^(.*\/)?src\/|(\/__init__)?\.py$/g, "").replaceAll("/", ".")} import ${names}`;
  }
  const relative = posix.relative(posix.dirname(file.path), other.path).replace(/^(?!\.\.\/)/, "./");
  const module = known ?? (other.language === "javascript" ? relative : relative.replace(SCRIPT_ENDING, ""));
  return isCommonJs(file.text ? file : other)
    ? `const { ${names} } = require("${module}");`
    : `import { ${names} } from "${module}";`;
}
