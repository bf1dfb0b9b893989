import { statSync } from "node:fs";
import { basename, relative } from "node:path";
import { maskSecrets } from "../code/secrets.ts";
import { foldersUpFrom } from "../config/project.ts";
import { messageOf } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { estimateTokens } from "../core/tokens.ts";
import { fileNamed, readUserText } from "../skills/user-text.ts";
import { bansIn } from "./rules-bans.ts";

export interface Rules {
  text: string;
  notices: string[];
  /** The rule that forbids writing there. Rules that were cut from `text` still count. */
  forbids(path: string): string | undefined;
}

/** Every `.freeai` above the starting folder, then the project's AGENTS.md files; of each kind, the nearest first. */
export function readRules(project: Project, maxTokens: number): Rules {
  const notices: string[] = [];
  const shown: string[] = [];
  const rules: string[][] = [];
  let room = maxTokens;
  for (const file of ruleFiles(project)) {
    const name = relative(project.cwd, file);
    try {
      const text = maskSecrets(readUserText(file, project));
      const lines = text.split("\n").flatMap((line) => line.trimEnd() || []);
      const isList = basename(file).toLowerCase() === ".freeai";
      const all = isList ? lines.filter((line) => !line.trimStart().startsWith("#")) : lines;
      const kept = linesWithin(all, room);
      if (kept.length < all.length) {
        notices.push(`${name} is too long for the model's window: it sees ${kept.length} of ${all.length} lines.`);
      }
      room -= estimateTokens(kept.join("\n")) + 1;
      shown.push(kept.join("\n"));
      rules.push(isList ? all : paragraphsOf(text));
    } catch (error) {
      notices.push(`Skipped the rules in ${name}: ${messageOf(error)}.`);
    }
  }
  const bans = bansIn(rules.flat(), project);
  return {
    text: shown.filter(Boolean).join("\n"),
    notices,
    forbids: (path) => bans.find((ban) => ban.covers(path))?.rule,
  };
}

function ruleFiles({ cwd, root }: Project): string[] {
  const folders = foldersUpFrom(cwd);
  const lists = folders.flatMap((folder) => fileNamed(".freeai", folder) ?? []);
  const guides = folders
    .slice(0, folders.indexOf(root) + 1)
    .flatMap((folder) => fileNamed("AGENTS.md", folder) ?? fileNamed("CLAUDE.md", folder) ?? []);
  return [...lists, ...guides].filter((path) => !isFolder(path));
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function linesWithin(lines: string[], maxTokens: number): string[] {
  let used = 0;
  const end = lines.findIndex((line) => {
    used += estimateTokens(`\n${line}`);
    return used > maxTokens;
  });
  return end < 0 ? lines : lines.slice(0, end);
}

/** Markdown's prose with wrapped sentences joined again, so that a rule keeps its "unless". */
function paragraphsOf(markdown: string): string[] {
  return markdown
    .replace(/^ *```[\s\S]*?^ *```/gm, "")
    .replace(/(?<=\S) *\n *(?=[a-z`(])/g, " ")
    .split("\n");
}
