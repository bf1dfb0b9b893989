import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { isInside, projectPath } from "./paths.ts";

/** Outside git there is often no ignore file to name these. */
const installedFolders = ["node_modules", "__pycache__", ".venv", "venv", ".tox", ".*_cache", ".hg", ".svn"];

/** Runs ripgrep over the project's files and yields its output in batches, cut at `separator`. Leaving the loop stops it. */
export async function* ripgrep(
  project: Project,
  args: string[],
  { separator, input, signal }: { separator: string; input?: string; signal?: AbortSignal },
): AsyncGenerator<string[]> {
  const { rgPath } = await import("@vscode/ripgrep");
  const child = spawn(rgPath, [...scopeOf(project), ...args], { cwd: project.root, signal });
  const ended = Promise.all([text(child.stderr), once(child, "close")]);
  ended.catch(() => {});
  child.stdin.on("error", () => {}).end(input);
  try {
    let rest = "";
    for await (const chunk of child.stdout.setEncoding("utf8")) {
      const records = (chunk as string).split(separator);
      records[0] = rest + records[0];
      rest = records.pop() ?? "";
      yield records;
    }
    const [complaint, [code]] = await ended;
    // Unreadable files also give code 2, but silently.
    if (code === 2 && complaint && !complaint.includes("No files were searched"))
      throw new Refusal(`The search failed: ${complaint.replace(/^rg: /, "").trim()}`);
  } finally {
    child.kill();
  }
}

function scopeOf({ root, home, isGit }: Project): string[] {
  const ownHome = isInside(root, home) ? [`/${projectPath(root, home).replace(/[*?[\]{}\\]/g, "\\$&")}`] : [];
  const skipped = [".git", ...ownHome, ...(isGit ? [] : installedFolders.map((name) => `${name}/`))];
  return [
    ...["--no-config", "--no-messages", "--no-ignore-messages", "--hidden", "--path-separator=/"],
    ...(isGit ? ["--no-ignore-dot"] : ["--no-require-git", "--no-ignore-parent"]),
    ...skipped.map((glob) => `--glob=!${glob}`),
  ];
}
