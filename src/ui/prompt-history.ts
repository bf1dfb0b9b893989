import { join } from "node:path";
import { maskSecrets } from "../code/secrets.ts";
import { printable } from "../core/printable.ts";
import type { Project } from "../core/project.ts";
import { appendEntry, newestEntries } from "../sessions/log.ts";

const recalled = 100;
const longestKept = 10_000;

/** Among the sessions, so that erasing them all erases what was typed as well. */
const fileOf = (project: Project) => join(project.data, "sessions", "prompts.log");

/** What was entered at this project's prompt, newest first. */
export function pastPrompts(project: Project): string[] {
  const texts: string[] = [];
  for (const { text } of newestEntries<{ text: string }>(fileOf(project))) {
    if (texts.push(printable(String(text))) === recalled) break;
  }
  return texts;
}

export function savePrompt(project: Project, text: string): void {
  if (text.length > longestKept || maskSecrets(text) !== text) return;
  try {
    appendEntry(fileOf(project), { text });
  } catch {
    // The session says when the home cannot be written, and a task matters more than its recall.
  }
}
