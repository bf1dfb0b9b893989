import type { Stats } from "node:fs";
import { join } from "node:path";
import { isSecretPath } from "../code/secrets.ts";
import type { TextFile } from "../core/change.ts";
import { hasCode, Refusal } from "../core/errors.ts";
import { isAtOrUnder } from "../core/paths.ts";
import { entryAt } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { searchDefaults } from "./roles.ts";

const generated = new RegExp(searchDefaults.generated, "i");
const records = /\.(?:json|jsonl|ndjson|csv|tsv|xml|ya?ml|ipynb)$/i;
const readAtOnce = 24;
const mostBytes = 1_000_000;
const mostBytesOfRecords = 100_000;

/** What can be told from the name alone: not a secret, a lock file or a minified copy. */
export function isSearchablePath(path: string): boolean {
  return !generated.test(path) && !isSecretPath(path);
}

/** Undefined for anything but a plain file. A link could lead to a secret or out of the project. */
export function statPlainFile(workspace: Workspace, path: string): Stats | undefined {
  const stats = entryAt(join(workspace.root, path));
  return stats?.isFile() ? stats : undefined;
}

/** Undefined for a file that is binary, unreadable, too large or minified. */
export async function readSearchable(workspace: Workspace, path: string): Promise<TextFile | undefined> {
  const size = statPlainFile(workspace, path)?.size ?? Infinity;
  if (size > (records.test(path) ? mostBytesOfRecords : mostBytes)) return undefined;
  try {
    const file = await workspace.read(path);
    return file.path === path && !isMinified(file.text) ? file : undefined;
  } catch (error) {
    if (error instanceof Refusal || hasCode(error, "ENOENT", "EACCES", "EPERM")) return undefined;
    throw error;
  }
}

/** Yields each path with its file, in order, reading several at once. */
export async function* readInTurn(
  workspace: Workspace,
  paths: string[],
): AsyncGenerator<[string, TextFile | undefined]> {
  for (let at = 0; at < paths.length; at += readAtOnce) {
    const batch = paths.slice(at, at + readAtOnce);
    yield* await Promise.all(
      batch.map(async (path): Promise<[string, TextFile | undefined]> => [path, await readSearchable(workspace, path)]),
    );
  }
}

function isMinified(text: string): boolean {
  return text.length > 10_000 && text.length / text.split("\n").length > 1000;
}

export function isWithin(path: string, within: readonly string[] | undefined): boolean {
  return !within?.length || within.some((top) => ["", "."].includes(top) || isAtOrUnder(path, top));
}
