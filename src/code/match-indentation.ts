import { Refusal } from "../core/errors.ts";

const indentOf = (line: string) => line.slice(0, line.search(/[^ \t]|$/));

/**
 * Indents new lines as the file does. `quoted` are the old lines as the model wrote them and `real` the same lines in
 * the file, which together show how its indentation maps to the file's.
 */
export function followIndentation(fresh: string[], quoted: string[], real: string[], fileText: string): string[] {
  const pairs = quoted.map((line, index) => [indentOf(line), indentOf(real[index] ?? "")] as const);
  if (pairs.every(([theirs, ours]) => theirs === ours)) return fresh;
  const [head = "", ...rest] = fresh;
  const base = pairs[0]?.[1] ?? "";
  if (startsAtFirstWord(pairs, fresh)) return [(indentOf(head) ? "" : base) + head, ...rest];

  const depths = new Map(pairs);
  const sorted = [...depths].sort(([a], [b]) => a.length - b.length);
  const nestsAlike =
    pairs.every(([theirs, ours]) => depths.get(theirs) === ours) &&
    sorted.every(([, ours], index) => ours.length > (sorted[index - 1]?.[1].length ?? -1));
  if (!nestsAlike) {
    throw new Refusal(`The old text is nested differently in the file. Copy it exactly:\n${real.join("\n")}`);
  }
  // The model sometimes misquotes the indentation and yet writes the new text where it belongs.
  if (indentOf(head) === base && !depths.has(base)) return fresh;

  const ourStep = stepOf(fileText.split("\n")) ?? "    ";
  const theirStep = stepOf([...quoted, ...fresh].toSorted((a, b) => indentOf(a).length - indentOf(b).length));
  const rescale = sorted.some(
    ([theirs, ours]) => ours.length - theirs.length !== base.length - (pairs[0]?.[0].length ?? 0),
  );
  const translate = (indent: string) => {
    const [theirs, ours] = sorted.findLast(([known]) => known.length <= indent.length) ?? sorted[0] ?? ["", ""];
    const extra = indent.length - theirs.length;
    const convert = theirStep && (rescale || theirStep[0] !== ourStep[0]) && extra % theirStep.length === 0;
    const width = convert ? (extra / theirStep.length) * ourStep.length : extra;
    if (width < 0) return ours.slice(0, width);
    return ours + (convert ? ourStep.charAt(0).repeat(width) : indent.slice(theirs.length));
  };
  return fresh.map((line) => (line.trim() ? translate(indentOf(line)) + line.slice(indentOf(line).length) : line));
}

/** A quote may begin at the first word of a line, while the later lines carry their true indentation. */
function startsAtFirstWord(pairs: (readonly [string, string])[], [head = "", ...rest]: string[]): boolean {
  const [[theirs, base] = ["", ""], ...later] = pairs;
  if (theirs) return false;
  if (later.length > 0) return later.every(([quoted, real]) => quoted === real);
  const filled = rest.filter((line) => line.trim());
  // A body is deeper than the line that opens it, so one that is only as deep was measured from column 0.
  const bodyFromMargin = /[:{([]$/.test(head.trimEnd()) && indentOf(filled[0] ?? "") === base;
  return !bodyFromMargin && filled.every((line) => line.startsWith(base));
}

/** The first step inward. One space is the alignment of a block comment. */
function stepOf(lines: string[]): string | undefined {
  const indents = lines.filter((line) => line.trim()).map(indentOf);
  const steps = indents.map((indent, index) => indent.slice((indents[index - 1] ?? indent).length));
  return steps.find((step) => step && step !== " ");
}
