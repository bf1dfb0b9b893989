import * as z from "zod";
import { findDefinition } from "../code/definitions.ts";
import { languageOf } from "../code/language.ts";
import { referencesTo } from "../code/references.ts";
import { removeDefinition, removeImportsOf } from "../code/remove.ts";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { type Action, defineTool } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { holdersOf, readIfText } from "./holders.ts";
import { changesTo, openForEdit, writeAction } from "./writing.ts";

export function deleteTool(project: Project, workspace: Workspace) {
  async function deleteFile(given: string): Promise<Action> {
    const path = await workspace.locateEntry(given);
    if (workspace.isFolder(path)) throw new Refusal(`${given} is a folder. Delete its files one by one.`);
    const [file] = await readIfText(workspace, path);
    if (file) await openForEdit(workspace, path);
    return writeAction(workspace, [{ path, kind: "delete", before: file?.text ?? "", after: "" }], `Deleted ${path}`);
  }

  async function deleteDefinition(path: string, symbol: string): Promise<Action> {
    const file = await openForEdit(workspace, path);
    const { name, parent } = await findDefinition(file, symbol);
    const isCode = languageOf(file.path)?.kind === "code";
    const originals = isCode ? await holdersOf(name, file, project, workspace) : [file];
    const edits = [{ path: file.path, text: await removeDefinition(file, symbol) }];
    for (const other of originals.slice(1)) {
      edits.push({ path: other.path, text: parent ? other.text : await removeImportsOf(name, other) });
    }
    const left = isCode ? await referencesTo(name, edits) : [];
    return writeAction(workspace, changesTo(originals, edits), `Removed ${symbol} from ${file.path}`, left);
  }

  return defineTool({
    name: "delete",
    schema: z.object({ path: z.string(), symbol: z.string().optional() }),
    prepare: ({ path, symbol }) => (symbol ? deleteDefinition(path, symbol) : deleteFile(path)),
  });
}
