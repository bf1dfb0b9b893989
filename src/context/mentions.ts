import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { posix, resolve } from "node:path";
import { distance } from "fastest-levenshtein";
import { languageOf } from "../code/language.ts";
import type { Project } from "../core/project.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Mention {
  path: string;
  folder: boolean;
  startLine?: number;
  endLine?: number;
}

const fencedCode = /^ *```[\s\S]*?^ *```/gm;
/** `@"a b"`, `"@a b"`, or an `@` that begins a word, up to the next space or the next mention in a list. */
const mention = /(?<![\w@./\\+-])(?:@(["'`])(.+?)\1(\S*)|(["'])@([^"'@\n]+)\4|@((?:\\ |(?![,;]@)\S)+))/g;
const lineRange = /^(?::|#L)(\d+)(?:[-–]L?(\d+))?/;
/** Where a path may end and the sentence go on. */
const pathEnd = /[,;:!?)\]}>"'`*#]|\.(?![\w/\\])|\P{ASCII}|$/gu;
/** Nothing, the top of the disk, or what ends in a full stop or an ellipsis. */
const notAName = /^[/\\]?$|\.$/;
const decorated = /^\s*\n\s*(?:@\w+\s*\n\s*)*(?:def|async|class|export|public|private|protected|static|fun|void)\s/;
const longestPath = 1024;
const mostNotices = 5;

/** The files and folders that a task points at with `@`, and a notice for each that looks mistyped. */
export async function findMentions(
  task: string,
  project: Project,
  workspace: Workspace,
): Promise<{ mentions: Mention[]; notices: string[] }> {
  const mentions = new Map<string, Mention>();
  const notices = new Set<string>();
  const prose = task.replace(fencedCode, "");
  for (const match of prose.matchAll(mention)) {
    const [whole, , quoted, afterQuote = "", , enclosed, bare] = match;
    const written = quoted ? quoted + afterQuote : (enclosed ?? bare ?? "").replaceAll("\\ ", " ");
    const end = match.index + whole.length;
    if (written.length > longestPath || (/^\w+$/.test(written) && decorated.test(prose.slice(end, end + 200))))
      continue;

    const ends = [...written.matchAll(pathEnd)].map(({ index }) => index);
    if (enclosed?.includes(" ")) ends.unshift(enclosed.indexOf(" "));
    const names = ends.map((index) => written.slice(0, index)).filter((name) => !notAName.test(name));
    const found = await firstExisting(names.toReversed(), project, workspace);
    if (found) {
      const { name, path } = found;
      const entry = { path, folder: workspace.isFolder(path), ...rangeIn(written.slice(name.length)) };
      mentions.set(JSON.stringify(entry), entry);
    } else if (notices.size < mostNotices) {
      const name = names.find((name) => languageOf(name)) ?? names[0] ?? "";
      const notice = noticeOf(name, await workspace.files());
      if (notice) notices.add(notice);
    }
  }
  return { mentions: [...mentions.values()], notices: [...notices] };
}

/** From where freeai was started, then from the project's root, then as the ending of exactly one file's path. */
async function firstExisting(names: string[], project: Project, workspace: Workspace) {
  for (const name of names) {
    const expanded = name.replace(/^~(?=[/\\])/, homedir);
    const absolute = [project.cwd, project.root].map((from) => resolve(from, expanded)).find(existsSync);
    if (absolute) return { name, path: workspace.resolve(absolute) };
  }
  for (const name of names.filter((name) => languageOf(name))) {
    const [only, other] = (await workspace.files()).filter((path) => path.endsWith(`/${name}`));
    if (only && !other) return { name, path: workspace.resolve(only) };
  }
  return undefined;
}

function rangeIn(rest: string): Pick<Mention, "startLine" | "endLine"> {
  const [, from, to = from] = lineRange.exec(rest) ?? [];
  if (!from) return {};
  const lines = [from, to].map((line) => Math.max(1, Number(line)));
  return { startLine: Math.min(...lines), endLine: Math.max(...lines) };
}

/** Undefined for what was never meant as a path: a decorator, a package's scope, somebody's handle. */
function noticeOf(name: string, files: string[]): string | undefined {
  const isPath = /^(?:\.\.?|~)[/\\]/.test(name) || (name.includes(".") && languageOf(name) !== undefined);
  // `@/` is how many projects write imports from their source folder.
  if (name.startsWith("/") && !existsSync(posix.dirname(name))) return undefined;
  if (!isPath && (!name.includes("/") || name.startsWith("types/"))) return undefined;

  const wanted = posix.normalize(name).toLowerCase().replace(/\/$/, "");
  const near = [...new Set([...files, ...files.map((path) => posix.dirname(path))])]
    .map((path) => {
      const lower = path.toLowerCase();
      const byName = isPath ? distance(posix.basename(wanted), posix.basename(lower)) + 0.5 : Infinity;
      return { path, edits: Math.min(distance(wanted, lower), byName) };
    })
    .filter(({ edits }) => edits < 3)
    .sort((a, b) => a.edits - b.edits);
  const nearest = near.filter(({ edits }) => edits === near[0]?.edits).slice(0, 3);
  if (nearest.length === 0) return isPath ? `@${name} does not exist.` : undefined;
  return `@${name} was not found. Did you mean ${nearest.map(({ path }) => `@${path}`).join(" or ")}?`;
}
