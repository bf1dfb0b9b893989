import { closeSync, fchmodSync, fstatSync, fsyncSync, ftruncateSync, openSync, writeSync } from "node:fs";
import type { Contents } from "./contents.ts";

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
