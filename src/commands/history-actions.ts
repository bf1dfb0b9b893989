import { basename } from "node:path";
import { addUsage, noUsage } from "../core/model.ts";
import { pastTasks, pastTasksEverywhere, type TaskRecord } from "../sessions/history.ts";
import { tokensText } from "../ui/ledger.ts";
import { type Column, renderTable } from "../ui/table.ts";
import { shortTime } from "../ui/text.ts";
import { dayOf, momentOf } from "./format.ts";
import type { HistoryFlags } from "./history.ts";
import type { Host } from "./host.ts";

export function showHistory(host: Host, words: string[], { all, limit }: HistoryFlags): void {
  const wanted = words.join(" ").toLowerCase().split(/\s+/);
  const found = (all ? pastTasksEverywhere : pastTasks)(host.project).filter((record) => {
    const text = [record.task, outcomeOf(record), ...(record.result?.changedFiles ?? [])].join("\n").toLowerCase();
    return wanted.every((word) => text.includes(word));
  });
  if (found.length === 0) {
    host.terminal.note(words.length > 0 ? "No past task matches." : `No past tasks${all ? "" : " in this project"}.`);
    return;
  }
  const columns: Column[] = [
    { title: "Task" },
    { title: "Outcome" },
    { title: "Files", droppable: true },
    { title: "Tokens", align: "right", droppable: true },
    { title: "When", droppable: true },
  ];
  const rows = found
    .slice(0, limit)
    .map((record) => [
      all ? `${basename(record.root)}: ${record.task}` : record.task,
      outcomeOf(record),
      record.result?.changedFiles.join(", ") ?? "",
      record.result ? tokensText(record.result.usage) : "",
      momentOf(record.time),
    ]);
  host.terminal.print(renderTable(columns, rows.reverse(), host.terminal.columns));
  if (found.length > limit) host.terminal.note(`The newest ${limit} of ${found.length}. For more: history --limit N`);
}

export function showStats(host: Host, days: number): void {
  const since = new Date();
  since.setHours(24 * (1 - days), 0, 0, 0);
  const tasks = pastTasksEverywhere(host.project).filter(({ time }) => time >= since.getTime());
  if (tasks.length === 0) {
    host.terminal.note(days === 1 ? "No tasks today." : `No tasks in the last ${days} days.`);
    return;
  }
  const groups = new Map<string, { label: string[]; tasks: TaskRecord[] }>();
  for (const task of tasks.toReversed()) {
    const label = [dayOf(task.time), task.model];
    const group = groups.get(label.join()) ?? { label, tasks: [] };
    group.tasks.push(task);
    groups.set(label.join(), group);
  }
  const figures = ["Tokens", "Time", "Done", "Checked", "Failed", "Answered", "Other"];
  const columns: Column[] = [
    { title: "Day" },
    { title: "Model" },
    { title: "Tasks", align: "right" },
    ...figures.map((title): Column => ({ title, align: "right", droppable: true })),
  ];
  const rows = [...groups.values(), { label: ["Total", ""], tasks }].map((group) => [
    ...group.label,
    ...totalsOf(group.tasks),
  ]);
  host.terminal.print(renderTable(columns, rows, host.terminal.columns));
}

function totalsOf(tasks: TaskRecord[]): string[] {
  const results = tasks.flatMap(({ result }) => result ?? []);
  const ended = (wanted: string) => results.filter(({ status }) => status === wanted).length;
  return [
    tasks.length,
    tokensText(results.map(({ usage }) => usage).reduce(addUsage, noUsage)),
    shortTime(results.reduce((sum, { ms }) => sum + ms, 0)),
    ended("done"),
    results.filter(({ verdict }) => verdict === "checked").length,
    ended("failed"),
    ended("answered"),
    tasks.length - ended("done") - ended("failed") - ended("answered"),
  ].map(String);
}

function outcomeOf({ result }: TaskRecord): string {
  if (!result) return "unfinished";
  if (result.status !== "done") return result.status.replace("-", " ");
  return result.changedFiles.length === 0 ? "no change" : result.verdict.replace("-", " ");
}
