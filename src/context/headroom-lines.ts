import { estimateTokens } from "../core/tokens.ts";

const failure =
  /\b(errors?|fail(ed|ures?)?|fatal|panic(ked)?|exception|traceback|not ok)\b|\w(Error|Exception)\b|^E {2,}|[✖✗×●]/i;
const allWell = /^\s*(ok|PASS|[✓✔√])\s|\b(PASSED|ok)\b[\s[\]\d%]*$|^\s*# Subtest:/;
const searchHit = /^([^\s:]*[./][^\s:]*):\d+[:-]/;

/** The lines that matter most for this kind of text, in their order, with each gap's line numbers. */
export function keepBestLines(lines: string[], maxTokens: number): string {
  const gapTokens = estimateTokens(gap(lines.length, lines.length + 1)) + 1;
  const width = Math.floor(Math.max(maxTokens / Math.min(lines.length, 4) - 2 * gapTokens, 20));
  const kept = new Map<number, string>();
  let left = maxTokens - gapTokens;
  for (const index of byImportance(lines)) {
    const line = lines[index];
    if (line === undefined || kept.has(index)) continue;
    const shown = clip(line, width);
    const opensGap = !kept.has(index - 1) && !kept.has(index + 1);
    left -= estimateTokens(shown) + 1 + (opensGap ? gapTokens : 0);
    if (left < 0) break;
    kept.set(index, shown);
  }

  const parts: string[] = [];
  let next = 0;
  for (const [index, line] of [...kept].sort(([a], [b]) => a - b)) {
    if (index > next) parts.push(gap(next + 1, index));
    parts.push(line);
    next = index + 1;
  }
  if (next < lines.length) parts.push(gap(next + 1, lines.length));
  return parts.join("\n");
}

function gap(from: number, to: number): string {
  return `[cut ${from}-${to}]`;
}

function clip(line: string, width: number): string {
  if (line.length <= width * 8 && estimateTokens(line) <= width) return line;
  const half = Math.floor(width / 2);
  return `${line.slice(0, half)}[...]${line.slice(-half)}`;
}

function* byImportance(lines: string[]): Generator<number> {
  const last = lines.length - 1;
  yield* [last, 0];
  const sample = lines.slice(0, 40);
  const isDiff = sample.some((line) => line.startsWith("@@ -"));
  const isListing = sample.filter((line) => searchHit.test(line)).length > sample.length * 0.7;
  if (isDiff) yield* diffOrder(lines);
  // A compiler's warnings look like search results, and may hide an error.
  else if (isListing) yield* [...failuresIn(lines).slice(0, 3), ...searchOrder(lines)];
  else yield* logOrder(lines);
  for (let step = 0; step <= last; step++) yield* [step, last - step];
}

/** The summary at the end, then each distinct failure: the first few with what follows them, the rest bare. */
function* logOrder(lines: string[]): Generator<number> {
  const failures = failuresIn(lines);
  const around = (indexes: number[], offsets: number[]) => indexes.flatMap((at) => offsets.map((by) => at + by));
  yield* failures.slice(0, 3);
  yield* around([lines.length - 1], [-1, -2, -3, -4, -5, -6, -7]);
  yield* around(failures.slice(0, 2), [1, 2, 3, -1]);
  yield* [1, 2, ...failures];
  yield* around(failures, [1, 2, 3, -1]);
  yield* around(failures, [4, 5, 6, 7, 8, -2, -3]);
}

function failuresIn(lines: string[]): number[] {
  const firstOfKind = new Map<string, number>();
  for (const [index, line] of lines.entries()) {
    const start = line.slice(0, 500);
    if (failure.test(start) && !allWell.test(start) && !firstOfKind.has(start)) firstOfKind.set(start, index);
    if (firstOfKind.size === 500) break;
  }
  return [...firstOfKind.values()];
}

/** Every file's name, then the start of each file's changes in turn. */
function diffOrder(lines: string[]): number[] {
  const opener = lines.some((line) => line.startsWith("diff ")) ? "diff " : "--- ";
  let file = -1;
  const files = lines.map((line, index) => {
    if (line.startsWith(opener)) file = index;
    const repeatsHeader = opener === "diff " && index - file < 5 && /^(index |--- |\+\+\+ )/.test(line);
    return line.startsWith(" ") || repeatsHeader ? undefined : file;
  });
  return inTurns(files, 8);
}

/** The first match of every file before the second of any. */
function searchOrder(lines: string[]): number[] {
  return inTurns(
    lines.map((line) => searchHit.exec(line.slice(0, 500))?.[1]),
    3,
  );
}

/** Indexes of the first member of each group, then of the next `run` members of each, and so on. */
function inTurns(groups: unknown[], run: number): number[] {
  const seen = new Map<unknown, number>();
  const turns: number[][] = [];
  for (const [index, group] of groups.entries()) {
    if (group === undefined) continue;
    const position = seen.get(group) ?? 0;
    seen.set(group, position + 1);
    const turn = Math.ceil(position / run);
    turns[turn] ??= [];
    turns[turn].push(index);
  }
  return turns.flat();
}
