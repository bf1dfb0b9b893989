import { readdirSync } from "node:fs";
import { posix, resolve } from "node:path";
import * as z from "zod";
import { moveFile, relativesOf, stemOf } from "../code/move.ts";
import { moveDefinition } from "../code/move-definition.ts";
import type { FileChange, TextFile } from "../core/change.ts";
import { Refusal, unlessRefused } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { type Action, defineTool } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { emptying, mostInFolder } from "./folders.ts";
import { codebaseOf, filesWith, readable } from "./holders.ts";
import { openForEdit, refuseUnparsable, writeAction } from "./writing.ts";

/** As with `mv`, a folder as the destination keeps the file's name. */
export function destinationOf(from: string, to: string, workspace: Workspace): string {
  const path = workspace.resolve(to);
  // A word with no ending is a new folder, unless it is a name such as .env, LICENSE or Dockerfile.
  const losesEnding = posix.extname(from) !== "" && !/\.|^[A-Z]+$|^[A-Z]\w+file$/.test(posix.basename(to));
  const isFolder = workspace.isFolder(path) || (!workspace.isFolder(from) && (to.endsWith("/") || losesEnding));
  return isFolder ? posix.join(path, posix.basename(from)) : path;
}

/** Ignored files too, since they would be stranded, but not Python's cache. */
function filesUnder(folder: string, root: string): string[] {
  const files: string[] = [];
  const pending = [folder];
  for (const inner of pending) {
    for (const entry of readdirSync(resolve(root, inner), { withFileTypes: true })) {
      if (entry.name !== "__pycache__") (entry.isDirectory() ? pending : files).push(`${inner}/${entry.name}`);
    }
    if (files.length > mostInFolder)
      throw new Refusal(`${folder} holds more than ${mostInFolder} files. Move it with a command.`);
  }
  if (files.length === 0) throw new Refusal(`${folder} holds no files to move.`);
  return files;
}

export function moveTool(project: Project, workspace: Workspace) {
  async function movePath(path: string, given: string): Promise<Action> {
    const from = await workspace.locateEntry(path);
    const to = destinationOf(from, given, workspace);
    if (workspace.exists(to)) throw new Refusal(`${to} exists already.`);
    if (from === "." || to.startsWith(`${from}/`)) throw new Refusal(`${path} cannot be moved into itself.`);
    const paths = await workspace.files();
    const moved = workspace.isFolder(from) ? filesUnder(from, workspace.root) : [from];
    const own: TextFile[] = [];
    for (const path of moved) own.push({ path, text: (await unlessRefused(workspace.read(path)))?.text ?? "" });
    const holders = await filesWith(stemOf(from), project, workspace);
    const relatives = await readable(relativesOf(from, to, paths), workspace);
    const before = new Map([...own, ...holders, ...relatives].map(({ path, text }) => [path, text]));
    const files = [...before].map(([path, text]) => ({ path, text }));
    const { edits, left } = await moveFile({ from, to }, files, paths);
    const origins = new Map(moved.map((path) => [to + path.slice(from.length), path]));
    const changes = edits.map(({ path, text: after }): FileChange => {
      const origin = origins.get(path);
      if (origin) return { path, from: origin, kind: "move", before: before.get(origin) ?? "", after };
      return { path, kind: before.has(path) ? "edit" : "create", before: before.get(path) ?? "", after };
    });
    await refuseUnparsable(changes.filter(({ kind }) => kind !== "move"));
    return emptying(from, moved, workspace, writeAction(workspace, changes, `Moved ${from} to ${to}`, left));
  }

  async function moveSymbol(path: string, symbol: string, given: string): Promise<Action> {
    const from = await openForEdit(workspace, path);
    const target = workspace.resolve(given);
    if (workspace.isFolder(target)) throw new Refusal(`${given} is a folder. Name the file that ${symbol} goes to.`);
    const to = workspace.exists(target) ? await openForEdit(workspace, target) : { path: target, text: "" };
    const codebase = await codebaseOf(project, workspace);
    const { edits, moved } = await moveDefinition({ from, symbol, to }, codebase);
    const changes: FileChange[] = [];
    for (const { path, text } of edits) {
      const before = (await codebase.read(path))?.text ?? "";
      if (text !== before)
        changes.push({ path, kind: workspace.exists(path) ? "edit" : "create", before, after: text });
    }
    await refuseUnparsable(changes);
    const summary = moved.length > 0 ? `Moved ${moved.join(", ")} from ${from.path} to` : `${symbol} is already in`;
    return writeAction(workspace, changes, `${summary} ${to.path}`);
  }

  return defineTool({
    name: "move",
    schema: z.object({ path: z.string(), symbol: z.string().optional(), to: z.string().min(1) }),
    prepare: ({ path, symbol, to }) => (symbol ? moveSymbol(path, symbol, to) : movePath(path, to)),
  });
}
