import type { Definition } from "../../code/definitions.ts";
import { lineFinder } from "../../code/text.ts";
import { definitionExcerpt, fits, lineExcerpt, linesOf } from "../../context/excerpt.ts";
import { say } from "../../context/prompts.ts";
import type { TextFile } from "../../core/change.ts";
import { Refusal } from "../../core/errors.ts";
import { rank } from "../../ranking/rank.ts";
import type { Task } from "../context.ts";
import { isRecord, parseJson } from "./json-in-text.ts";

interface LongTarget {
  file: TextFile;
  definition?: Definition;
  target: string;
  goal: string;
  draw: number;
}

/** Indexes into a file's lines, both included. */
interface Range {
  first: number;
  last: number;
}

const mostChoices = { small: 6, other: 300 };
const blockTokens = 140;

/** Narrows a target that is too long to rewrite to the lines that must change. The model chooses among real lines. */
export async function pickLines(task: Task, { file, definition, target, goal, draw }: LongTarget): Promise<Range> {
  const { small } = task.model.traits;
  const lines = linesOf(file.text);
  const within = definition ? implementationOf(file, definition) : { first: 0, last: lines.length - 1 };
  if (fits(textOf(lines, within), task.budget.rewrite)) return madeUnique(file.text, lines, within);
  const usable = lines
    .map((line, index) => ({ text: line.trim(), index }))
    .slice(within.first, within.last + 1)
    .filter(({ text }) => text && text.length <= 2000);
  const ranked = rank(goal, usable, ({ text }) => ({ name: "", text })).map(({ item }) => item);
  const likely =
    small && ranked.length > 0
      ? ranked.slice(0, mostChoices.small)
      : [...new Set([...ranked, ...usable])].slice(0, mostChoices.other);

  const from = Math.max(1, (ranked[0]?.index ?? 0) - 30);
  const shown = definition
    ? await definitionExcerpt(file, definition, task.budget.read)
    : lineExcerpt(file, task.budget.read, from);
  const code = task.conversation.holds(shown.text) ? "" : shown.text;
  const line = { enum: [...new Set(likely.map(({ text }) => text))] };
  const properties = small ? { first: line } : { first: line, last: line };
  task.conversation.tell(say("pick_lines", { target, code, task: goal }), say("dropped"));
  const reply = await task.dialogue.ask({
    kind: "call",
    schema: { type: "object", properties, required: Object.keys(properties) },
    draw,
  });
  task.conversation.add({ role: "assistant", content: reply.text });

  const picked = parseJson(reply.text);
  const { first: firstText, last: lastText } = isRecord(picked) ? picked : ({} as Record<string, unknown>);
  const first = likely.find(({ text }) => text === firstText)?.index;
  if (first === undefined) throw new Refusal(`Name a real line of ${target}.`);
  const last = usable.find(({ text, index }) => index >= first && text === lastText)?.index ?? first;
  return madeUnique(file.text, lines, widened(lines, { first, last }, within));
}

/** Without the doc comment and overload signatures above it. */
function implementationOf({ text }: TextFile, { name, head, body, kind, endLine }: Definition): Range {
  const start =
    kind === "function" && body
      ? Math.max(head, text.lastIndexOf(`${name}(`, body.start), text.lastIndexOf(`${name}<`, body.start))
      : head;
  return { first: lineFinder(text)(start) - 1, last: endLine - 1 };
}

const indentOf = (line: string) => (line.trim() ? line.search(/\S/) : Infinity);
const textOf = (lines: string[], { first, last }: Range) => lines.slice(first, last + 1).join("\n");

/** Takes in the blocks around a range, by indentation, while they stay short: a lone line gives a model too little. */
function widened(lines: string[], range: Range, within: Range): Range {
  const depthAt = (index: number) => indentOf(lines[index] ?? "");
  const withBody = ({ first, last }: Range): Range => {
    let end = last;
    const continues = (index: number) =>
      depthAt(index) > depthAt(first) || (depthAt(index) === depthAt(first) && /^\s*[)\]}]/.test(lines[index] ?? ""));
    while (end < within.last && continues(end + 1)) end++;
    while (end > last && depthAt(end) === Infinity) end--;
    return { first, last: end };
  };
  let best = range;
  for (let first = range.first; first >= within.first; ) {
    const wider = withBody({ first, last: best.last });
    if (!fits(textOf(lines, wider), blockTokens)) break;
    best = wider;
    const depth = depthAt(first);
    first = lines.findLastIndex((line, index) => index < first && indentOf(line) < depth);
  }
  return best;
}

/** The edit that follows must match one place only. */
function madeUnique(text: string, lines: string[], range: Range): Range {
  const part = textOf(lines, range);
  if (text.indexOf(part) === text.lastIndexOf(part)) return range;
  const wider = range.first > 0 ? { ...range, first: range.first - 1 } : { ...range, last: range.last + 1 };
  return wider.last < lines.length ? madeUnique(text, lines, wider) : range;
}
