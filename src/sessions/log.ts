import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode, UsageError } from "../core/errors.ts";

const version = 1;
const newline = 0x0a;
const blockBytes = 64 * 1024;

/** Adds one line to a JSONL file that only the user can read. One write, so that two instances do not interleave. */
export function appendEntry(file: string, entry: object): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const descriptor = openSync(file, "a+", 0o600);
  try {
    const { size } = fstatSync(descriptor);
    const torn = size > 0 && readBytes(descriptor, size - 1, size)[0] !== newline;
    appendFileSync(descriptor, `${torn ? "\n" : ""}${JSON.stringify({ v: version, ...entry })}\n`);
  } finally {
    closeSync(descriptor);
  }
}

/** Reads from the end, so that the newest entries cost the same however long the file is. Skips a torn line. */
export function* newestEntries<Entry>(file: string): Generator<Entry> {
  for (const line of linesFromEnd(file)) {
    yield* entryIn<Entry>(line, file);
  }
}

/** The whole lines from byte `start` on, oldest first, and where to read from next time. */
export function entriesFrom<Entry>(file: string, start: number): { entries: Entry[]; next: number } {
  const descriptor = openIfPresent(file);
  if (descriptor === undefined) return { entries: [], next: 0 };
  try {
    const bytes = readBytes(descriptor, start, Math.max(start, fstatSync(descriptor).size));
    const whole = bytes.subarray(0, bytes.lastIndexOf(newline) + 1);
    const lines = whole.toString().split("\n");
    return { entries: lines.flatMap((line) => entryIn<Entry>(line, file)), next: start + whole.length };
  } finally {
    closeSync(descriptor);
  }
}

/** Empty for a torn line. */
function entryIn<Entry>(line: string, file: string): Entry[] {
  const { v, ...entry } = parseLine(line) ?? {};
  if (typeof v !== "number") return [];
  if (v > version) throw new UsageError(`${file} was written by a newer freeai. Upgrade freeai.`);
  return [entry as Entry];
}

function parseLine(line: string): { v?: unknown } | undefined {
  try {
    return line ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

function* linesFromEnd(file: string): Generator<string> {
  const descriptor = openIfPresent(file);
  if (descriptor === undefined) return;
  try {
    let rest: Buffer[] = [];
    for (let end = fstatSync(descriptor).size; end > 0; end -= blockBytes) {
      let block = readBytes(descriptor, Math.max(0, end - blockBytes), end);
      for (let at = block.lastIndexOf(newline); at >= 0; at = block.lastIndexOf(newline)) {
        yield Buffer.concat([block.subarray(at + 1), ...rest]).toString();
        rest = [];
        block = block.subarray(0, at);
      }
      rest.unshift(block);
    }
    yield Buffer.concat(rest).toString();
  } finally {
    closeSync(descriptor);
  }
}

function openIfPresent(file: string): number | undefined {
  try {
    return openSync(file, "r");
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

function readBytes(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(end - start);
  readSync(descriptor, bytes, 0, bytes.length, start);
  return bytes;
}
