import { posix } from "node:path";
import * as z from "zod";
import { definitionsOf, findDefinition } from "../code/definitions.ts";
import { languageOf } from "../code/language.ts";
import { stemOf } from "../code/move.ts";
import { referencesTo } from "../code/references.ts";
import { removeDefinition, removeImportsOf, withoutModule } from "../code/remove.ts";
import type { FileChange } from "../core/change.ts";
import { Refusal, unlessRefused } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { type Action, defineTool } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { holdersOf } from "./holders.ts";
import { changesTo, openForEdit, writeAction } from "./writing.ts";

export function deleteTool(project: Project, workspace: Workspace) {
  async function deleteFile(given: string): Promise<Action> {
    const path = await workspace.locateEntry(given);
    if (workspace.isFolder(path)) throw new Refusal(`${given} is a folder. Delete its files one by one.`);
    const file = await unlessRefused(workspace.read(path));
    if (file) await openForEdit(workspace, path);
    const others =
      file && languageOf(path)?.kind === "code"
        ? (await holdersOf(stemOf(path), file, project, workspace)).slice(1)
        : [];
    const edits = [];
    for (const other of others)
      edits.push({ path: other.path, text: file ? await withoutModule(file, other) : other.text });
    const removal: FileChange = { path, kind: "delete", before: file?.text ?? "", after: "" };
    return writeAction(workspace, [removal, ...changesTo(others, edits)], `Deleted ${path}`);
  }

  async function deleteDefinition(path: string, symbol: string): Promise<Action> {
    const file = await openForEdit(workspace, path);
    const { name, parent } = await findDefinition(file, symbol);
    const isCode = languageOf(file.path)?.kind === "code";
    const originals = isCode ? await holdersOf(name, file, project, workspace) : [file];
    const edits = [{ path: file.path, text: await removeDefinition(file, symbol) }];
    for (const other of originals.slice(1)) {
      edits.push({ path: other.path, text: parent ? other.text : await removeImportsOf(name, other, file.path) });
    }
    const left = isCode ? await referencesTo(name, edits) : [];
    const changes = changesTo(originals, edits);
    // A module that was named after its only definition has no reason to stay.
    const isEmptied = isCode && isNamedAfter(file.path, name) && (await definitionsOf(edits[0] ?? file)).length === 0;
    if (isEmptied) changes[0] = { path: file.path, kind: "delete", before: file.text, after: "" };
    return writeAction(workspace, changes, `Removed ${symbol} from ${file.path}`, left);
  }

  return defineTool({
    name: "delete",
    schema: z.object({ path: z.string(), symbol: z.string().optional() }),
    prepare: ({ path, symbol }) => (symbol ? deleteDefinition(path, symbol) : deleteFile(path)),
  });
}

function isNamedAfter(path: string, name: string): boolean {
  const letters = (text: string) => text.replace(/[-_]/g, "").toLowerCase();
  return letters(posix.parse(path).name) === letters(name);
}
