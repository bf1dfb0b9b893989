import { posix } from "node:path";
import { readDefaults } from "../config/defaults.ts";
import type { TextFile } from "../core/change.ts";
import { isCommonJs } from "./editing/merge-imports.ts";
import { readSource, type Source } from "./editing/source.ts";
import { isEcmaScript } from "./grammars.ts";
import { resolveModule, SCRIPT_ENDING } from "./names/modules.ts";
import { outerNames } from "./names/scopes.ts";
import { mentions } from "./text.ts";

type ByModule = Record<string, string[]>;
const library = readDefaults<{
  python_modules: string[];
  node_modules: string[];
  python_names: ByModule;
  rust_names: ByModule;
}>("imports");

/**
 * Import lines that new code needs and a model tends to forget: from the language's own library, or for a function or
 * class of one of `others`. A name that the file or the code already has is left alone.
 */
export async function likelyImports(file: TextFile, code: string, others: TextFile[]): Promise<string> {
  const source = await readSource(file);
  const isPython = source.language === "python";
  if (source.language === "rust") return rustImports(file, code);
  if (!isPython && !isEcmaScript(source.language)) return "";
  const isBound = (name: string) =>
    mentions(file.text, name) ||
    new RegExp(
      `(?:import|require|def|function|class|as|for)\\b.*\\b${name}\\b(?!\\(.*\\)[^:{]*$)|\\b${name} ?${/^[A-Z_]+$/.test(name) ? "=" : "[=,:)}]"}`,
      "m",
    ).test(code);
  const isNeeded = (name: string, next: string) =>
    new RegExp(`(?<![\\w.$])${name}\\${next}`).test(code) && !isBound(name);
  const lines: string[] = [];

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
          isKin &&
          !parent &&
          /^\w+$/.test(name) &&
          (isNeeded(name, "(") || (/^[A-Z][A-Z_]+$/.test(name) && isNeeded(name, "b"))) &&
          isExported(name, head),
      )
      .map(({ name }) => name);
    if (names.length > 0) lines.push(importLine(source, other, names.join(", ")));
  }
  const fromLibrary = await libraryImports(source, lines.join("\n"), code, others);
  return [...fromLibrary, ...lines].map((line) => `${line}\n`).join("");
}

async function libraryImports(file: Source, imports: string, code: string, others: TextFile[]): Promise<string[]> {
  const { language, path, text } = file;
  const [own, added] = [await outerNames(file), await outerNames({ language, text: `${code}\n${imports}` })];
  // What the file reads already comes from somewhere, such as `import *`.
  const isKnown = (name: string) =>
    own.bound.has(name) || added.bound.has(name) || own.uses.some((use) => use.name === name);
  const isNeeded = (name: string) => !isKnown(name) && added.uses.some((use) => use.name === name);
  const isModule = (name: string) =>
    isNeeded(name) && new RegExp(`(?<![\\w.$])${name}${name === "assert" ? "[.(]" : "\\."}`).test(code);
  if (language === "python") {
    const named = Object.entries(library.python_names).map(([module, names]) => [
      module,
      names.filter(isNeeded).join(", "),
    ]);
    return [
      ...library.python_modules.filter(isModule).map((name) => `import ${name}`),
      ...named.flatMap(([module, names]) => (names ? `from ${module} import ${names}` : [])),
    ];
  }
  const models = [text, code, ...others.filter((other) => SCRIPT_ENDING.test(other.path)).map((other) => other.text)];
  const model = models.find((each) => /^(import|export)[ {]|\brequire\(|\bexports\b/m.test(each));
  const requires =
    !path.endsWith(".mjs") &&
    (path.endsWith(".cjs") || (language === "javascript" && !/^(import|export)[ {]/m.test(model ?? "")));
  // A `path` with the methods of a string is a forgotten variable, not the module.
  return library.node_modules
    .filter(
      (name) =>
        isModule(name) &&
        !new RegExp(`(?<![\\w.$])${name}\\.(length|split|slice|replace|startsWith|endsWith)\\b`).test(code),
    )
    .map((name) =>
      requires
        ? `const ${name} = require("node:${name}");`
        : `import ${language === "javascript" || name === "assert" ? "" : "* as "}${name} from "node:${name}";`,
    );
}

function rustImports({ text }: TextFile, code: string): string {
  const isNeeded = (name: string) =>
    new RegExp(`(?<![\\w:])${name}(::|<| for )`).test(code) &&
    !new RegExp(`\\b(use [^;]*|(struct|enum|type|trait) )\\b${name}\\b`).test(`${text}\n${code}`) &&
    !new RegExp(`(?<![\\w:])${name}(::|<)`).test(text) &&
    (name !== "Ordering" || /Ordering::(Less|Equal|Greater)/.test(code));
  return Object.entries(library.rust_names)
    .flatMap(([module, names]) => names.filter(isNeeded).map((name) => `use ${module}::${name};\n`))
    .join("");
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
