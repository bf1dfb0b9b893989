import { isAtOrUnder } from "../core/paths.ts";
import type { Action } from "../core/tool.ts";
import { foldersOf } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { removeEmptyFolders } from "../workspace/write-files.ts";

/** The most files that one move or removal of a folder may take. */
export const mostInFolder = 500;

/** An action that takes `files` out of `folder`, and then removes whatever that leaves empty there. */
export function emptying(folder: string, files: string[], { root }: Workspace, action: Action): Action {
  const emptied = [...new Set(files.flatMap(foldersOf))].filter((inner) => isAtOrUnder(inner, folder));
  return { ...action, run: (signal) => action.run(signal).finally(() => removeEmptyFolders(root, emptied)) };
}
