import { printable } from "../core/printable.ts";
import type { Comparison, Split } from "../evals/compare.ts";
import type { Outcome, Summary } from "../evals/results.ts";
import { renderTable } from "../ui/table.ts";

const percent = (share: number) => `${Math.round(share * 100)}%`;
const count = (number: number) => number.toLocaleString("en");
const partOf = (part: number, whole: number) => `${part} of ${whole} (${percent(part / whole)})`;
const cause = (name: keyof Summary["causes"]) => (summary: Summary) =>
  `${summary.causes[name].toFixed(1)} (${percent(summary.causes[name] / summary.seconds)})`;

const measures: [name: string, show: (summary: Summary) => string][] = [
  ["Solved", ({ solved, attempts }) => partOf(solved, attempts)],
  ["95% interval", ({ interval }) => interval.map(percent).join(" to ")],
  ["Seconds per solved task", ({ secondsPerSolved }) => secondsPerSolved?.toFixed(1) ?? "-"],
  ["Seconds reading", cause("reading")],
  ["Seconds writing", cause("writing")],
  ["Seconds in commands", cause("commands")],
  ["Seconds in freeai", cause("freeai")],
  ["Model calls", ({ usage }) => count(usage.calls)],
  ["Tokens sent", ({ usage }) => count(usage.promptTokens)],
  ["Tokens read anew", ({ usage }) => count(usage.newTokens)],
  ["Tokens written", ({ usage }) => count(usage.outputTokens)],
  ["Reported as checked", ({ checked, attempts }) => partOf(checked, attempts)],
  ["Checked but wrong", ({ checkedButWrong, attempts }) => partOf(checkedButWrong, attempts)],
  ["Misses not undone", ({ notUndone, attempts, solved }) => `${notUndone} of ${attempts - solved}`],
];

/** As many entrants stand side by side as can be read. */
const widthOfMeasures = 25;
const widthOfFigures = 16;

export function outcomeLine(outcome: Outcome, kind: string, withEntrant: boolean): string {
  const { solved, status, checked, undone, seconds, usage } = outcome;
  const cells = [
    solved ? "solved" : "MISSED",
    outcome.task.padEnd(22),
    kind.padEnd(13),
    `${status}${checked ? ", checked" : ""}`.padEnd(13),
    `${seconds.toFixed(1).padStart(6)} s`,
    `${usage.calls} calls, ${usage.newTokens} read, ${usage.outputTokens} written`,
    withEntrant && outcome.entrant,
    undone === false && "NOT UNDONE",
  ];
  return printable(cells.filter(Boolean).join("  "));
}

export function report(summaries: Summary[], comparisons: Comparison[], columns: number): string {
  const widest = Math.max(widthOfFigures, ...summaries.map(({ entrant }) => entrant.length)) + 2;
  const abreast = Math.max(1, Math.floor((columns - widthOfMeasures) / widest));
  const tables = Array.from({ length: Math.ceil(summaries.length / abreast) }, (_, index) =>
    tableOf(summaries.slice(index * abreast, (index + 1) * abreast), columns),
  );
  const notes = [
    summaries.length > 1 && comparisons.length === 0 && bestOf(summaries),
    ...comparisons.map(describe),
    summaries.some(({ replayed }) => replayed > 0) && "Some replies were replayed, so the seconds mean nothing.",
  ];
  return `\n${[...tables, ...notes.flatMap((note) => (note ? [printable(note)] : []))].join("\n\n")}`;
}

function tableOf(summaries: Summary[], columns: number): string {
  const titles = ["", ...summaries.map(({ entrant }) => printable(entrant))].map((title) => ({ title }));
  const rows = measures.map(([name, show]) => [name, ...summaries.map(show)]);
  return renderTable(titles, rows, columns);
}

function bestOf(summaries: Summary[]): string {
  const [best, next] = summaries.toSorted((a, b) => b.solved - a.solved || a.seconds - b.seconds);
  if (!best?.solved || !next) return "No model solved a task.";
  const doubt = best.interval[0] > next.interval[1] ? "" : ` Its interval overlaps that of ${next.entrant}.`;
  return `Best here, by tasks solved and then by time: ${best.entrant}.${doubt}`;
}

function describe({ before, after, tasks, solved, speed }: Comparison): string {
  const line = ({ better, worse, p, verdict }: Split, gained: string, lost: string, verdicts: typeof findings.saved) =>
    `  ${better} ${gained}, ${worse} ${lost} (p = ${p.toFixed(3)}): ${verdicts[verdict]}`;
  return [
    `${after} against ${speed ? "" : "the saved "}${before}, on ${tasks} tasks:`,
    line(solved, "gained", "lost", speed ? findings.interleaved : findings.saved),
    ...(speed ? [line(speed, "faster", "slower", findings.interleaved)] : []),
  ].join("\n");
}

const findings = {
  saved: { better: "no regression", worse: "a regression", noise: "no regression beyond chance" },
  interleaved: { better: "better", worse: "worse", noise: "no difference beyond chance" },
};
