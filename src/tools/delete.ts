import { posix } from "node:path";
import * as z from "zod";
import { findDefinition } from "../code/definitions.ts";
import { languageOf } from "../code/language.ts";
import { stemOf } from "../code/move.ts";
import { referencesTo } from "../code/references.ts";
import { isHollow, removeDefinition, removeImportsOf, withoutModule } from "../code/remove.ts";
import type { FileChange, TextFile } from "../core/change.ts";
import { Refusal, unlessRefused } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { type Action, defineTool } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { emptying, mostInFolder } from "./folders.ts";
import { holdersOf } from "./holders.ts";
import { changesTo, openForEdit, refuseUnparsable, withoutQuotes, writeAction } from "./writing.ts";

export function deleteTool(project: Project, workspace: Workspace) {
  async function deleteFile(given: string): Promise<Action> {
    const path = await workspace.locateEntry(given);
    if (workspace.isFolder(path)) return deleteFolder(path);
    const file = await unlessRefused(workspace.read(path));
    if (file) await openForEdit(workspace, path);
    // What imports the file that a link leads to has lost nothing.
    const isModule = file?.path === path && languageOf(path)?.kind === "code";
    const importers = isModule ? await withoutImportsOf(file) : [];
    const removal: FileChange = { path, kind: "delete", before: file?.text ?? "", after: "" };
    return writeAction(workspace, [removal, ...importers], `Deleted ${path}`);
  }

  /** What git ignores there stays, since nobody has seen it listed. */
  async function deleteFolder(folder: string): Promise<Action> {
    const paths = (await workspace.files()).filter((path) => path.startsWith(`${folder}/`));
    if (paths.length === 0) throw new Refusal(`${folder} cannot be deleted: name a folder that holds project files.`);
    if (paths.length > mostInFolder)
      throw new Refusal(`${folder} holds more than ${mostInFolder} files. Delete it with a command.`);
    const changes: FileChange[] = [];
    for (const path of paths) {
      const before = (await unlessRefused(workspace.read(path)))?.text ?? "";
      changes.push({ path, kind: "delete", before, after: "" });
    }
    const action = emptying(folder, paths, workspace, writeAction(workspace, changes, `Deleted ${folder}`));
    const summary = `Deleted the files in ${folder}. Its links, its empty folders and what git ignores there stay`;
    return {
      ...action,
      async run(signal) {
        const result = await action.run(signal);
        return workspace.exists(folder) ? { ...result, summary, output: `${summary}.` } : result;
      },
    };
  }

  async function withoutImportsOf(module: TextFile): Promise<FileChange[]> {
    const others = (await holdersOf(stemOf(module.path), module, project, workspace)).slice(1);
    const edits: TextFile[] = [];
    for (const other of others) edits.push({ path: other.path, text: await withoutModule(module, other) });
    return changesTo(others, edits);
  }

  async function deleteDefinition(file: TextFile, symbol: string): Promise<Action> {
    const { name, parent } = await findDefinition(file, symbol);
    const isCode = languageOf(file.path)?.kind === "code";
    const originals = isCode ? await holdersOf(name, file, project, workspace) : [file];
    const rest = { path: file.path, text: await removeDefinition(file, symbol) };
    const edits = [rest];
    for (const other of originals.slice(1)) {
      edits.push({ path: other.path, text: parent ? other.text : await removeImportsOf(name, other, file.path) });
    }
    const changes = changesTo(originals, edits);
    await refuseUnparsable(changes);
    // A module that was named after all that it held has no reason to stay.
    if (isNamedAfter(file.path, name) && (await isHollow(rest)))
      changes[0] = { path: file.path, kind: "delete", before: file.text, after: "" };
    const left = isCode ? await referencesTo(name, edits) : [];
    return writeAction(workspace, changes, `Removed ${symbol} from ${file.path}`, left);
  }

  return defineTool({
    name: "delete",
    schema: z.object({ path: z.string(), symbol: z.string().optional() }),
    async prepare({ path, symbol }) {
      if (!symbol) return deleteFile(path);
      const file = await openForEdit(workspace, path);
      return withoutQuotes(file.path, () => deleteDefinition(file, symbol));
    },
  });
}

function isNamedAfter(path: string, name: string): boolean {
  const letters = (text: string) => text.replace(/[-_]/g, "").toLowerCase();
  return letters(posix.parse(path).name) === letters(name);
}
