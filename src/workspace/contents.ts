import { createHash } from "node:crypto";
import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { resolve } from "node:path";
import { Refusal } from "../core/errors.ts";
import { entryAt } from "./paths.ts";

/** One version of a file, as the journal names it. `null` stands for no file. */
export interface FileState {
  hash: string;
  /** Absent for a new file, which gets the system's default. */
  mode?: number;
  /** A symbolic link, whose bytes are its target. */
  link?: boolean;
}

export interface Contents extends FileState {
  bytes: Buffer;
}

/** The largest file that the journal keeps a copy of. */
export const maxKeptBytes = 128 * 2 ** 20;

export function contentsOf(bytes: Buffer, { mode, link }: Omit<FileState, "hash"> = {}): Contents {
  return { bytes, hash: createHash("sha256").update(bytes).digest("hex"), mode, link };
}

export function stateOf(contents: Contents | null): FileState | null {
  return contents && { hash: contents.hash, mode: contents.mode, link: contents.link };
}

export function sameBytes(a: FileState | null, b: FileState | null): boolean {
  return a?.hash === b?.hash && a?.link === b?.link;
}

export function sameState(a: FileState | null, b: FileState | null): boolean {
  return sameBytes(a, b) && (a?.mode === undefined || b?.mode === undefined || a.mode === b.mode);
}

export function isKeepable(entry: Stats): boolean {
  return (entry.isFile() || entry.isSymbolicLink()) && entry.size <= maxKeptBytes;
}

export function readContents(root: string, path: string): Contents | null {
  const full = resolve(root, path);
  const entry = entryAt(full);
  if (!entry) return null;
  if (entry.isSymbolicLink()) return contentsOf(readlinkSync(full, "buffer"), { link: true });
  if (entry.isDirectory()) throw new Refusal(`${path} is a folder. Name a file.`);
  if (!entry.isFile()) throw new Refusal(`${path} is not an ordinary file.`);
  if (!isKeepable(entry)) {
    throw new Refusal(`${path} is over ${maxKeptBytes / 2 ** 20} MB, too large to change in a way that can be undone.`);
  }
  return contentsOf(readFileSync(full), { mode: entry.mode & 0o7777 });
}

/** Equals no version that the journal holds. */
export const unreadable: Contents = { hash: "unreadable", bytes: Buffer.of() };

/** For looking only: a folder, or a file that cannot be read, is `unreadable`. */
export function currentContents(root: string, path: string): Contents | null {
  try {
    return readContents(root, path);
  } catch {
    return unreadable;
  }
}
