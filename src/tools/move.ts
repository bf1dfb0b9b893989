import { posix } from "node:path";
import * as z from "zod";
import { moveFile, stemOf } from "../code/move.ts";
import type { FileChange } from "../core/change.ts";
import { Refusal, unlessRefused } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { defineTool } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { holdersOf } from "./holders.ts";
import { changesTo, writeAction } from "./writing.ts";

/** As with `mv`, a folder as the destination keeps the file's name. */
export function destinationOf(from: string, to: string, workspace: Workspace): string {
  const path = workspace.resolve(to);
  const isFolder =
    to.endsWith("/") || workspace.isFolder(path) || (posix.extname(from) !== "" && posix.extname(to) === "");
  return isFolder ? posix.join(path, posix.basename(from)) : path;
}

export function moveTool(project: Project, workspace: Workspace) {
  return defineTool({
    name: "move",
    schema: z.object({ path: z.string(), to: z.string().min(1) }),
    async prepare(args) {
      const from = await workspace.locateEntry(args.path);
      if (workspace.isFolder(from)) throw new Refusal(`${args.path} is a folder. Move its files one by one.`);
      const to = destinationOf(from, args.to, workspace);
      if (workspace.exists(to)) throw new Refusal(`${to} exists already.`);
      const file = { path: from, text: (await unlessRefused(workspace.read(from)))?.text ?? "" };
      const files = await holdersOf(stemOf(from), file, project, workspace);
      const { edits, left } = await moveFile({ from, to }, files, await workspace.files());
      const after = edits.find(({ path }) => path === to)?.text ?? file.text;
      const move: FileChange = { path: to, from, kind: "move", before: file.text, after };
      const importers = changesTo(
        files,
        edits.filter(({ path }) => path !== to),
      );
      return writeAction(workspace, [move, ...importers], `Moved ${from} to ${to}`, left);
    },
  });
}
