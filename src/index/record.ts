import { readFileSync } from "node:fs";
import { replaceFile } from "../config/replace-file.ts";

/** Raise this when chunks, words or columns change: an index of another version is built again. */
const version = 1;

/** Undefined when missing, damaged or of another version, which all mean the same: build it again. */
export function readRecord<Shape>(path: string): Shape | undefined {
  try {
    const stored = JSON.parse(readFileSync(path, "utf8"));
    return stored.version === version ? stored : undefined;
  } catch {
    return undefined;
  }
}

export function writeRecord(path: string, record: object): Promise<void> {
  return replaceFile(path, JSON.stringify({ ...record, version }));
}
