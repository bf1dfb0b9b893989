import { posix } from "node:path";
import { readDefaults } from "../config/defaults.ts";
import type { TextFile } from "../core/change.ts";
import { readSource } from "./editing/source.ts";
import { isEcmaScript } from "./grammars.ts";
import { mentions } from "./text.ts";

const { python_modules: pythonModules } = readDefaults<{ python_modules: string[] }>("imports");

/**
 * Import lines that new code needs and a model tends to forget: a module of Python's library, or a definition of one
 * of `others` that the file already imports from. A name that the file or the code already has is left alone.
 */
export async function likelyImports(file: TextFile, code: string, others: TextFile[]): Promise<string> {
  const { language, imports } = await readSource(file);
  const isUnbound = (name: string) =>
    !mentions(file.text, name) &&
    !new RegExp(`(?:import|def|function|class|as|for)\\b.*\\b${name}\\b|\\b${name} ?[=,:)]`).test(code);
  const isUsed = (name: string, next: string) =>
    new RegExp(`(?<![\\w.$])${name}\\${next}`).test(code) && isUnbound(name);
  const lines =
    language === "python" ? pythonModules.filter((name) => isUsed(name, ".")).map((name) => `import ${name}`) : [];

  for (const other of others.filter(({ path }) => path !== file.path)) {
    const stem = posix.parse(other.path).name;
    const existing = imports.find(
      ({ module, bindings }) => module.split(/[./]/).includes(stem) && bindings.some(({ listed }) => listed),
    );
    const { definitions } = await readSource(other);
    const names = definitions
      .filter(({ name, parent }) => !parent && /^\w+$/.test(name) && isUsed(name, "("))
      .map(({ name }) => name);
    if (!existing || names.length === 0) continue;
    if (language === "python") lines.push(`from ${existing.module} import ${names.join(", ")}`);
    else if (isEcmaScript(language))
      lines.push(file.text.slice(existing.start, existing.end).replace(/\{[^}]*\}/, `{ ${names.join(", ")} }`));
  }
  return lines.map((line) => `${line}\n`).join("");
}
