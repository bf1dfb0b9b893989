import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { Failure, UsageError } from "../core/errors.ts";

/** Metadata comes first, and is a few MB even with a vocabulary of 260,000 tokens. */
const headBytes = 48 * 1024 * 1024;
const entryCountAt = 16;
const stringType = Buffer.of(8, 0, 0, 0);
/** A multiple of every alignment in use. */
const alignment = 4096;

/** The start of a GGUF file, which holds its metadata. */
export async function readHead(path: string): Promise<Buffer> {
  const head = await buffer(createReadStream(path, { end: headBytes - 1 }));
  if (head.toString("latin1", 0, 4) === "GGUF") return head;
  throw new UsageError(`${path} is not a GGUF file. Give a .gguf file, or a folder of safetensors.`);
}

export function textIn(head: Buffer, key: string): string | undefined {
  return findText(head, key)?.text;
}

export function hasKey(head: Buffer, key: string): boolean {
  return head.includes(sized(key));
}

/**
 * The head with one text changed. A filler entry makes it grow by a multiple of the alignment, so the tensors that
 * follow stay aligned and the rest of the file can be copied as it is.
 */
export function withText(head: Buffer, key: string, text: string): Buffer {
  const old = findText(head, key);
  if (!old) throw new Failure(`The GGUF file has no ${key}.`);
  const entries = (filler: number) => Buffer.concat([entry(key, text), entry("freeai.filler", " ".repeat(filler))]);
  const growth = entries(0).length - (old.end - old.start);
  const filler = Math.ceil(growth / alignment) * alignment - growth;
  const changed = Buffer.concat([head.subarray(0, old.start), entries(filler), head.subarray(old.end)]);
  changed.writeBigUInt64LE(head.readBigUInt64LE(entryCountAt) + 1n, entryCountAt);
  return changed;
}

/** A key with its length before it and its type after it occurs nowhere else, so nothing needs parsing. */
function findText(head: Buffer, key: string): { start: number; end: number; text: string } | undefined {
  const opening = Buffer.concat([sized(key), stringType]);
  const start = head.indexOf(opening);
  const textAt = start + opening.length + 8;
  if (start < 0 || textAt > head.length) return undefined;
  const end = textAt + Number(head.readBigUInt64LE(textAt - 8));
  return end > head.length ? undefined : { start, end, text: head.toString("utf8", textAt, end) };
}

const entry = (key: string, text: string) => Buffer.concat([sized(key), stringType, sized(text)]);

function sized(text: string): Buffer {
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(Buffer.byteLength(text)));
  return Buffer.concat([length, Buffer.from(text)]);
}
