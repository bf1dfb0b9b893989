import { closeSync, fchmodSync, fstatSync, fsyncSync, ftruncateSync, openSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import { type Contents, currentContents, sameBytes } from "./contents.ts";
import { entryAt } from "./paths.ts";

/** Writes into the file itself, which keeps its hard links and owner but is not atomic. */
export function overwrite(full: string, { bytes, mode }: Contents): void {
  const file = openSync(full, "r+");
  const write = (start: number, end: number) => {
    for (let at = start; at < end; ) at += writeSync(file, bytes, at, end - at, at);
  };
  try {
    const old = fstatSync(file);
    try {
      // The part that needs new space goes first, while the old bytes are still whole.
      write(old.size, bytes.length);
    } catch (error) {
      ftruncateSync(file, old.size);
      throw error;
    }
    write(0, Math.min(old.size, bytes.length));
    ftruncateSync(file, bytes.length);
    if (mode !== undefined && mode !== (old.mode & 0o7777)) fchmodSync(file, mode);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Whether `overwrite` stopped part of the way between two versions: the file is neither, yet has no byte of its own. */
export function isTorn(root: string, path: string, one: Contents, other: Contents): boolean {
  const entry = entryAt(resolve(root, path));
  const writtenInPlace = entry?.isFile() && (entry.nlink > 1 || entry.uid !== (process.getuid?.() ?? entry.uid));
  const now = writtenInPlace && currentContents(root, path);
  if (!now || sameBytes(now, one) || sameBytes(now, other)) return false;
  return (
    now.bytes.length >= Math.max(1, Math.min(one.bytes.length, other.bytes.length)) &&
    now.bytes.every((byte, at) => byte === one.bytes[at] || byte === other.bytes[at])
  );
}
