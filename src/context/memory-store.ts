import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { updateFile } from "../config/replace-file.ts";
import { UsageError } from "../core/errors.ts";
import type { Project } from "../core/project.ts";

export type Scope = "project" | "global";

export interface Fact {
  text: string;
  scope: Scope;
}

export const maxFactLength = 500;
const header = "<!-- freeai memory, version 1. One fact to a line. -->";

export function memoryFile(project: Project, scope: Scope): string {
  return join(scope === "project" ? project.data : join(project.home, "data"), "memory.md");
}

/** This project's facts, then those for every project. */
export function factsOf(project: Project): Fact[] {
  return (["project", "global"] as const).flatMap((scope) =>
    linesOf(memoryFile(project, scope))
      .map(factIn)
      .filter(Boolean)
      .map((text) => ({ text: text.slice(0, maxFactLength), scope })),
  );
}

export async function saveFact(project: Project, { text, scope }: Fact): Promise<void> {
  const line = lineFor(text);
  await update(memoryFile(project, scope), (lines) =>
    lines.some((other) => factIn(other) === factIn(line)) ? lines : [...lines, line],
  );
}

/** Rewords a fact, or with no new text forgets it. The rest of the file stays as it is. */
export async function replaceFact(project: Project, fact: Fact, text?: string): Promise<void> {
  const replacement = text === undefined ? [] : [lineFor(text)];
  await update(memoryFile(project, fact.scope), (lines) =>
    lines.flatMap((line) => (factIn(line).slice(0, maxFactLength) === fact.text ? replacement : line)),
  );
}

function lineFor(text: string): string {
  const fact = text.replace(/\s+/g, " ").trim();
  if (!fact || fact.length > maxFactLength) {
    throw new UsageError(`A fact is 1 to ${maxFactLength} characters. Put longer guidance in a skill or AGENTS.md.`);
  }
  return `- ${fact}`;
}

function factIn(line: string): string {
  return /^\s*(#+ |<!--)/.test(line) ? "" : line.replace(/^\s*[-*+](\s|$)/, "").trim();
}

function linesOf(file: string): string[] {
  const text = existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : header;
  if (Number(/^<!-- freeai memory, version (\d+)/.exec(text)?.[1]) > 1) {
    throw new UsageError(`${file} was written by a newer freeai. Upgrade freeai.`);
  }
  if (text.includes("\0")) throw new UsageError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  return text.trimEnd().split(/\r\n?|\n/);
}

function update(file: string, change: (lines: string[]) => string[]): Promise<void> {
  return updateFile(file, () => `${change(linesOf(file)).join("\n")}\n`);
}
