import { isSecretPath } from "../code/secrets.ts";
import type { FileChange } from "../core/change.ts";
import { printable } from "../core/printable.ts";
import type { Terminal } from "../core/terminal.ts";
import { renderDiff } from "../ui/diff-view.ts";
import { taskChanges } from "../workspace/journal/changes.ts";
import { readJournal, withJournalLock } from "../workspace/journal/journal.ts";
import type { TaskLog } from "../workspace/journal/task-log.ts";
import type { Host } from "./host.ts";

const longestTitle = 100;

export async function showDiff({ project, terminal }: Host, html: string | true | undefined): Promise<void> {
  const logs = await withJournalLock(project, () => readJournal(project));
  const log = logs.find(({ record }) => record.state !== "undone" && record.steps.length > 0);
  if (!log) return terminal.print("No task has changes to show in this project.");
  const changes = taskChanges(log);
  if (html) {
    const { savePage } = await import("./diff-page.ts");
    return terminal.print(printable(savePage(project, html, titleOf(log), changes)));
  }
  terminal.print(`Task: ${titleOf(log)}`);
  printChanges(terminal, changes);
}

export function titleOf({ record }: TaskLog): string {
  const title = [...printable(record.title).replace(/\s+/g, " ").trim()];
  return title.slice(0, longestTitle).join("") + (title.length > longestTitle ? "…" : "");
}

/** The first `drawn` changes as diffs, and the rest by name. */
export function printChanges(terminal: Terminal, changes: FileChange[], { drawn = Infinity } = {}): void {
  for (const change of changes.slice(0, drawn)) {
    const note = whyNoLines(change);
    terminal.print(`\n${renderDiff(change, terminal.columns)}${note ? `\n  (${note})` : ""}`);
  }
  printList(
    terminal,
    "Also:",
    changes.slice(drawn).map(({ kind, path }) => `${kind} ${path}`),
  );
}

export function whyNoLines({ path, from = path, before, after }: FileChange): string | undefined {
  if (isSecretPath(path) || isSecretPath(from)) return "may hold secrets, so its text is left out";
  return before === after && from === path ? "no change in text to show" : undefined;
}

export function printList(terminal: Terminal, heading: string, items: string[]): void {
  if (items.length > 0) terminal.print(printable(["", heading, ...items.map((item) => `  ${item}`)].join("\n")));
}
