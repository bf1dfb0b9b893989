import { isUtf8 } from "node:buffer";
import { diffArrays } from "diff";
import { foreignEncoder } from "./foreign-bytes.ts";
import { type Encoding, encodingOf, textOf, withLineFeeds } from "./text.ts";

/** Old lines from `start` up to `end` give way to `lines`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/** Comparing takes time with the square of this. Past it, lines are paired by their text alone. */
const maxComparedEdits = 2000;

/** The bytes of a file once its text is `after`. Lines that did not change are copied, never encoded again. */
export function spliceBytes(original: Buffer, after: string): Buffer {
  const encoding = encodingOf(original);
  const body = original.subarray(encoding.bom.length);
  const starts = lineStarts(body, encoding);
  const bytesOf = (start: number, end: number) => body.subarray(starts[start] ?? body.length, starts[end]);
  const oldLines = linesOf(textOf(original) ?? "");
  const hunks = hunksBetween(oldLines, linesOf(withLineFeeds(after)));
  const crlf = encoding.encode("\r\n");
  const lastEnded = starts.length - 2;
  const endOf = (line: number) => {
    const nearest = Math.max(0, Math.min(line, lastEnded));
    return bytesOf(nearest, nearest + 1)
      .subarray(-crlf.length)
      .equals(crlf)
      ? "\r\n"
      : "\n";
  };
  const encode =
    encoding.label === "utf-8" && !isUtf8(body)
      ? foreignEncoder(
          body,
          Buffer.concat(hunks.map(({ start, end }) => bytesOf(start, end))),
          hunks.flatMap(({ lines }) => lines).join(""),
        )
      : encoding.encode;

  const parts = [encoding.bom];
  let copied = 0;
  for (const { start, end, lines } of hunks) {
    parts.push(bytesOf(copied, start));
    const kept = placesOf(oldLines, start, end);
    for (const [index, line] of lines.entries()) {
      const replaced = index === lines.length - 1 ? end - 1 : Math.min(start + index, end - 1);
      parts.push(encode(line.replace("\n", endOf(kept.get(line)?.pop() ?? replaced))));
    }
    copied = end;
  }
  return Buffer.concat([...parts, bytesOf(copied, starts.length)]);
}

/** Where each text stands among some lines, last place first. */
function placesOf(lines: string[], start: number, end: number): Map<string | undefined, number[]> {
  const places = new Map<string | undefined, number[]>();
  for (let at = end - 1; at >= start; at--) {
    const known = places.get(lines[at]) ?? [];
    known.push(at);
    places.set(lines[at], known);
  }
  return places;
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function lineStarts(body: Buffer, { encode }: Encoding): number[] {
  const feed = encode("\n");
  const starts = [0];
  for (let at = body.indexOf(feed); at >= 0; at = body.indexOf(feed, at + 1)) {
    if (at % feed.length === 0) starts.push(at + feed.length);
  }
  return starts;
}

function hunksBetween(before: string[], after: string[]): Hunk[] {
  const parts = diffArrays(before, after, { maxEditLength: maxComparedEdits });
  if (!parts) return [{ start: 0, end: before.length, lines: after }];
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      const last = hunks.at(-1);
      const hunk = last?.end === at ? last : { start: at, end: at, lines: [] };
      if (hunk !== last) hunks.push(hunk);
      if (added) hunk.lines = hunk.lines.concat(value);
      else hunk.end += value.length;
    }
    if (!added) at += value.length;
  }
  return hunks;
}
