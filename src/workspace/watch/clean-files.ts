import { resolve } from "node:path";
import { type Contents, contentsOf, maxKeptBytes } from "../contents.ts";
import type { GitReader } from "../git.ts";
import { entryAt } from "../paths.ts";
import type { IndexEntry } from "./repository.ts";

const batchLimits = { files: 1000, bytes: 32 * 2 ** 20 };

/** Yields the bytes that clean files had, from git, or undefined for a file whose bytes git cannot give. */
export async function* cleanContents(
  root: string,
  prefix: string,
  git: GitReader,
  entries: IndexEntry[],
): AsyncGenerator<[string, Contents | undefined]> {
  for (const { path, size } of entries) if (size > maxKeptBytes) yield [path, undefined];
  for (const batch of batchesOf(entries.filter(({ size }) => size <= maxKeptBytes))) {
    const output = await git(["cat-file", "--batch"], { input: batch.map(({ object }) => `${object}\n`).join("") });
    let at = 0;
    for (const entry of batch) {
      const start = output.indexOf("\n", at) + 1;
      const [, type, length] = output.toString("utf8", at, start - 1).split(" ");
      at = type === "missing" ? start : start + Number(length) + 1;
      const bytes =
        type === "blob" ? await asCheckedOut(git, prefix, entry, output.subarray(start, at - 1)) : undefined;
      yield [
        entry.path,
        bytes && contentsOf(bytes, entry.mode === "120000" ? { link: true } : { mode: modeOf(root, entry) }),
      ];
    }
  }
}

function batchesOf(entries: IndexEntry[]): IndexEntry[][] {
  const batches: IndexEntry[][] = [];
  let bytes = 0;
  for (const entry of entries) {
    const last = batches.at(-1);
    const fits = last && last.length < batchLimits.files && bytes + entry.size <= batchLimits.bytes;
    if (fits) last.push(entry);
    else batches.push([entry]);
    bytes = (fits ? bytes : 0) + entry.size;
  }
  return batches;
}

/** Git may store a file with other line ends, or through a filter. The size that it noted tells which form was real. */
async function asCheckedOut(git: GitReader, prefix: string, { path, object, size }: IndexEntry, stored: Buffer) {
  if (stored.length === size) return stored;
  const crlf = Buffer.from(stored.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
  if (crlf.length === size) return crlf;
  const filtered = await git(["cat-file", "--filters", `--path=${path.slice(prefix.length)}`, object]).catch(
    () => undefined,
  );
  return size === 0 || filtered?.length === size ? filtered : undefined;
}

/** Git knows only whether a file may be run. The rest of its mode is taken to be as it is now. */
function modeOf(root: string, { path, mode }: IndexEntry): number {
  const entry = entryAt(resolve(root, path));
  const now = entry?.isFile() ? entry.mode & 0o7777 : 0o644;
  const runnable = mode === "100755";
  if (runnable === Boolean(now & 0o100) || process.platform === "win32") return now;
  return runnable ? now | ((now & 0o444) >> 2) : now & ~0o111;
}
