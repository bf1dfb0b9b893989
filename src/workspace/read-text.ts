import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { TextFile } from "../core/change.ts";
import { Refusal } from "../core/errors.ts";
import { diskCause } from "./disk-errors.ts";
import { entryAt, resolvePath } from "./paths.ts";
import { maxTextBytes, textOf } from "./text.ts";

export async function readText(root: string, given: string): Promise<TextFile> {
  const path = resolvePath(root, given);
  const full = resolve(root, path);
  const entry = entryAt(full);
  if (!entry) throw new Refusal(`${path} does not exist.`);
  // Reading a pipe or a device might never end.
  if (!entry.isFile()) throw new Refusal(`${path} is ${entry.isDirectory() ? "a folder" : "not an ordinary file"}.`);
  if (entry.size > maxTextBytes) {
    throw new Refusal(`${path} is over ${maxTextBytes / 2 ** 20} MB, too large to read. Use head, tail or grep on it.`);
  }
  const bytes = await readFile(full).catch((error) => {
    throw new Refusal(`Cannot read ${path}: ${diskCause(error) ?? error.message}`);
  });
  const text = textOf(bytes);
  if (text === undefined) throw new Refusal(`${path} is a binary file, not text.`);
  return { path, text };
}
