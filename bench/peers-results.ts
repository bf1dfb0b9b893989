import { readJsonFile } from "../src/config/json-file.ts";
import { replaceFile } from "../src/config/replace-file.ts";
import { renderTable } from "../src/ui/table.ts";

const version = 1;

export const noTotals = {
  tried: 0,
  solved: 0,
  timedOut: 0,
  wrong: 0,
  /** Misses in which the model never replied. */
  unanswered: 0,
  seconds: 0,
  calls: 0,
  refusedCalls: 0,
  estimatedCalls: 0,
  promptTokens: 0,
  outputTokens: 0,
};
export type Totals = typeof noTotals;

/** One agent on one list of tasks. They are tried in order, so `totals.tried` is where to resume. */
export interface Run {
  agent: string;
  agentVersion: string;
  model: string;
  window: number;
  set: string;
  tasks: number;
  /** Of the tasks' definitions. */
  fingerprint: string;
  limitSeconds: number;
  totals: Totals;
  /** By task id. Left out for a blind set. */
  outcomes?: Record<string, string>;
}

export function readRuns(file: string): Run[] {
  const stored = readJsonFile(file);
  if (Object.keys(stored).length === 0) return [];
  if (stored.version !== version || !Array.isArray(stored.runs))
    throw new Error(`${file} holds no results of this script.`);
  return stored.runs;
}

export function saveRuns(file: string, runs: Run[]): Promise<void> {
  return replaceFile(file, `${JSON.stringify({ version, runs }, null, 2)}\n`);
}

export function addTo(totals: Totals, more: Partial<Totals>): void {
  for (const key of Object.keys(totals) as (keyof Totals)[]) totals[key] += more[key] ?? 0;
  totals.seconds = Math.round(totals.seconds * 10) / 10;
}

export function tableOf(runs: Run[]): string {
  const titles = [
    "Agent",
    "Model",
    "Solved",
    "Wrong",
    "Timed out",
    "No reply",
    "Seconds",
    "Per solved",
    "Sent",
    "Written",
    "Limit",
  ];
  const rows = runs.map(({ agent, model, tasks, limitSeconds, totals }) => [
    agent,
    model,
    `${totals.solved} of ${totals.tried}${totals.tried < tasks ? ` (${tasks - totals.tried} to go)` : ""}`,
    totals.wrong,
    totals.timedOut,
    totals.unanswered,
    totals.seconds.toFixed(0),
    totals.solved > 0 ? (totals.seconds / totals.solved).toFixed(1) : "-",
    totals.promptTokens,
    totals.outputTokens,
    `${limitSeconds} s`,
  ]);
  return renderTable(
    titles.map((title) => ({ title })),
    rows.map((row) => row.map(String)),
    200,
  );
}
