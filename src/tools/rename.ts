import * as z from "zod";
import { findDefinition } from "../code/definitions.ts";
import { renameSymbol } from "../code/rename.ts";
import type { Project } from "../core/project.ts";
import { defineTool } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { holdersOf } from "./holders.ts";
import { changesTo, openForEdit, writeAction } from "./writing.ts";

export function renameTool(project: Project, workspace: Workspace) {
  return defineTool({
    name: "rename",
    schema: z.object({ path: z.string(), symbol: z.string(), to: z.string().min(1) }),
    async prepare({ path, symbol, to }) {
      const file = await openForEdit(workspace, path);
      const definition = await findDefinition(file, symbol);
      const files = await holdersOf(definition.name, file, project, workspace);
      const { edits, left } = await renameSymbol({ path: file.path, symbol: definition.symbol, to }, files);
      return writeAction(workspace, changesTo(files, edits), `Renamed ${definition.name} to ${to}`, left);
    },
  });
}
