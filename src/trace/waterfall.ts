import { visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import type { Usage } from "../core/model.ts";
import { paint } from "../ui/paint.ts";
import { clip, hang, oneLine, shortCount, shortTime } from "../ui/text.ts";
import type { Span } from "./spans.ts";

const marks = { waiting: "░", reading: "▒", writing: "█", work: "━", lost: "?" };
const timeWidth = 8;
const longestText = 300;
/** With less room than this beside the bars, the notes go on a line of their own. */
const narrowestNote = 44;

export const legend = paint.dim(
  `${marks.reading} reading  ${marks.writing} writing  ${marks.waiting} waiting  ${marks.work} other work  ${marks.lost} no end`,
);

/** One task, and those of its spans that are to be shown, on the scale of the task's time. */
export function waterfall(task: Span, spans: Span[], columns: number): string {
  const labelWidth = Math.max(12, Math.min(36, Math.floor(columns * 0.35)));
  const barWidth = Math.max(4, Math.min(40, Math.floor(columns * 0.3)));
  const rows = spans.map((span) => {
    const label = clip(`${"  ".repeat(span.depth)}${labelOf(span)}`, labelWidth);
    const time = timeOf(span).padStart(timeWidth);
    const row = `${label}${" ".repeat(labelWidth - visibleWidth(label))} ${time} ${barOf(span, task, barWidth)}  `;
    const note = noteOf(span);
    const room = columns - visibleWidth(row);
    if (visibleWidth(note) <= room || (room >= narrowestNote && !span.usage)) return (row + clip(note, room)).trimEnd();
    return `${row.trimEnd()}\n${hang("  ".repeat(span.depth + 1), note, columns)}`;
  });
  const heading = paint.bold(clip(oneLine(task.subject?.slice(0, longestText) ?? ""), columns));
  return [heading, hang("", `${timeOf(task)}, ${noteOf(task)}`, columns), ...rows].join("\n");
}

/** For `--follow`, where the scale is not yet known. */
export function spanLine(span: Span, note = noteOf(span)): string {
  return `${timeOf(span).padStart(timeWidth)}  ${"  ".repeat(span.depth)}${labelOf(span)}  ${note}`.trimEnd();
}

function labelOf({ kind, name, subject = "" }: Span): string {
  const title = kind === "model" ? `model ${name}` : kind === "step" ? "" : name;
  return oneLine(`${title} ${subject.slice(0, longestText)}`).trim();
}

function noteOf({ kind, state, outcome = "", usage }: Span): string {
  if (state === "never-returned") return paint.red("never returned");
  if (state === "open") return paint.red("never returned, or is still running");
  if (kind === "model" && usage) return paint.dim(usageText(usage));
  const text = oneLine(outcome.slice(0, longestText));
  return state === "failed" ? paint.yellow(text || "failed") : paint.dim(text);
}

function usageText({ promptTokens, newTokens, outputTokens, readMs, writeMs, estimated }: Usage): string {
  const count = (tokens: number) => `${estimated ? "~" : ""}${shortCount(tokens)}`;
  const took = (ms: number) => (ms > 0 ? ` in ${durationOf(ms)}` : "");
  const reused = promptTokens > 0 ? Math.round(100 * (1 - newTokens / promptTokens)) : 0;
  return `read ${count(newTokens)}${took(readMs)} (${reused}% cached), wrote ${count(outputTokens)}${took(writeMs)}`;
}

const timeOf = ({ state, ms }: Span) => `${state === "open" ? ">" : ""}${durationOf(ms)}`;

function durationOf(ms: number): string {
  if (ms < 1000) return `${ms}ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)}s` : shortTime(ms);
}

function barOf(span: Span, task: Span, width: number): string {
  const cellMs = Math.max(task.ms, 1) / width;
  const from = Math.min(Math.max(Math.round((span.start - task.start) / cellMs), 0), width - 1);
  const length = Math.min(Math.max(Math.round(span.ms / cellMs), 1), width - from);
  const cells = Array.from({ length }, (_, cell) => markAt(span, span.ms * (1 - (cell + 0.5) / length)));
  return (" ".repeat(from) + cells.join("")).padEnd(width);
}

/** A call ends with its writing, after its reading. What is left before those is loading and queueing. */
function markAt({ kind, state, usage }: Span, msBeforeEnd: number): string {
  if (state === "open" || state === "never-returned") return marks.lost;
  if (kind === "wait") return marks.waiting;
  if (!usage || usage.readMs + usage.writeMs === 0) return marks.work;
  if (msBeforeEnd < usage.writeMs) return marks.writing;
  return msBeforeEnd < usage.writeMs + usage.readMs ? marks.reading : marks.waiting;
}
