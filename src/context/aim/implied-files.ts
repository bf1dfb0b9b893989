import { posix } from "node:path";
import { languageOf } from "../../code/language.ts";
import { mentions } from "../../code/text.ts";
import { cues, holds, regExpOf, speaksOf } from "../cues.ts";
import type { Lookup } from "./lookup.ts";

const mostKeys = 8;
const manifest = /^(package\.json|pyproject\.toml|requirements\.txt|Cargo\.toml|go\.mod)$/;

/** The files that some words speak of by their role, their tool or one of their keys. */
export async function impliedBy(prose: string, lookup: Lookup): Promise<string[]> {
  const { name: dependency = "" } = regExpOf("upgrading").exec(prose)?.groups ?? {};
  for (const path of dependency ? lookup.files.filter((path) => manifest.test(path)) : [])
    if (mentions(await lookup.textOf(path), dependency)) return [path];
  for (const { paths } of cues.files.filter(({ words }) => holds(prose, words))) {
    const pattern = new RegExp(paths, "i");
    const found = lookup.files.filter((path) => pattern.test(path));
    if (found.length > 0) return found.slice(0, 200);
  }
  // A tool's settings are in a file, or a table of pyproject.toml, that has its name.
  const settings = lookup.files.filter(
    (path) => /^(\.github\/)?[^/]+$/.test(path) && languageOf(path)?.kind === "data",
  );
  const own = settings.filter((path) => {
    const tool = /^\.?([a-z]{3,}?)(?:rc)?\.|^\.([a-z]+)rc$/.exec(posix.basename(path))?.slice(1).join("");
    return tool && !/^(package|setup|config|settings|data)$/.test(tool) && holds(prose, tool);
  });
  if (own.length > 0) return own;
  // A word such as `requires-python` may be a key of one.
  for (const key of prose.match(/\b[a-z]+(?:-[a-z]+)+\b/g)?.slice(0, mostKeys) ?? []) {
    const isSet = new RegExp(`^\\s*"?${key}"? ?[:=] ?(?!"[~^]?\\d+\\.\\d+\\.\\d)`, "m");
    for (const path of settings.filter((path) => !/lock|^package/.test(path)))
      if (isSet.test(await lookup.textOf(path))) return [path];
  }
  if (!settings.includes("pyproject.toml")) return [];
  const tools = (await lookup.textOf("pyproject.toml")).match(/(?<=^\[tool\.)\w+/gm) ?? [];
  return tools.some((tool) => holds(prose, tool)) && !speaksOf(prose, "failing_tests") ? ["pyproject.toml"] : [];
}
