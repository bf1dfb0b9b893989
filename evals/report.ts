import type { Attempt } from "./attempt.ts";
import type { Task } from "./tasks.ts";

export function taskLine(task: Task, { solved, status, verdict, seconds, usage }: Attempt): string {
  return [
    solved ? "solved" : "MISSED",
    task.id.padEnd(22),
    task.kind.padEnd(13),
    status.padEnd(9),
    verdict.padEnd(11),
    `${seconds.toFixed(1).padStart(6)} s`,
    `${usage.calls} calls, ${usage.newTokens} read, ${usage.outputTokens} written`,
  ].join("  ");
}

export function summary(attempts: Attempt[]): string {
  const total = (value: (attempt: Attempt) => number | boolean) =>
    attempts.reduce((sum, attempt) => sum + Number(value(attempt)), 0);
  const solved = total((a) => a.solved);
  const seconds = total((a) => a.seconds);
  const replayed = total((a) => a.replayed);
  const perSolved = solved > 0 ? `, ${(seconds / solved).toFixed(1)} per solved task` : "";
  const lines = [
    `Solved: ${solved} of ${attempts.length}`,
    `Seconds: ${seconds.toFixed(1)}${perSolved}`,
    `Tokens: ${total((a) => a.usage.promptTokens)} sent, ${total((a) => a.usage.newTokens)} of them read anew, ` +
      `${total((a) => a.usage.outputTokens)} written, in ${total((a) => a.usage.calls)} calls`,
    `Reported as checked: ${total((a) => a.verdict === "checked")}, ` +
      `of them wrong: ${total((a) => a.verdict === "checked" && !a.solved)}`,
  ];
  if (replayed > 0) lines.push(`Replayed calls: ${replayed}, so the seconds mean nothing`);
  return lines.join("\n");
}
