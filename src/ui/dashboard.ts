import { type Cost, sumOf, type TaskCost, tokensOf, tokensText } from "./ledger.ts";
import { paint } from "./paint.ts";
import { type Column, renderTable } from "./table.ts";
import { hang, oneLine, shortCount, shortTime } from "./text.ts";

const columns: Column[] = [
  { title: "Task and step" },
  { title: "Tokens", align: "right" },
  { title: "Time", align: "right" },
  { title: "Outcome", droppable: true },
  { title: "Sent", align: "right", droppable: true },
  { title: "Written", align: "right", droppable: true },
  { title: "Calls", align: "right", droppable: true },
];
const flag = "▲";
const longestLabel = 200;

/** Tokens and time for each task and step, with the costliest step flagged. */
export function renderDashboard(tasks: TaskCost[], width: number): string {
  const parts = tasks.flatMap((task) => task.parts);
  const [costliest] = parts
    .filter(({ usage }) => usage.calls > 0)
    .sort((a, b) => tokensOf(b.usage) - tokensOf(a.usage));
  const rows = tasks.flatMap((task) => [
    row(task.task, task.parts, task.status ?? "stopped"),
    ...task.parts
      .filter((part) => part.isStep || part.usage.calls > 0 || part.ms >= 1000)
      .map((part) => row(`${part === costliest ? flag : " "} ${part.label}`, [part])),
  ]);
  if (tasks.length > 1) rows.push(row("Total", parts));
  const key = [costliest && `${flag} costliest step`, sumOf(parts).estimated && "~ estimated"].filter(Boolean);
  const table = renderTable(columns, rows, Math.min(width, 120));
  return key.length > 0 ? `${table}\n${hang("", paint.dim(key.join(" · ")), width)}` : table;
}

function row(label: string, costs: Cost[], outcome = ""): string[] {
  const usage = sumOf(costs);
  const about = usage.estimated ? "~" : "";
  return [
    oneLine(label.slice(0, longestLabel)),
    tokensText(usage),
    shortTime(costs.reduce((sum, { ms }) => sum + ms, 0)),
    outcome,
    about + shortCount(usage.promptTokens),
    about + shortCount(usage.outputTokens),
    String(usage.calls),
  ];
}
