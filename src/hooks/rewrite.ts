import { unlessRefused } from "../core/errors.ts";
import { currentContents, sameState, unreadable } from "../workspace/contents.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { inverseOf, writeFiles } from "../workspace/write-files.ts";

export interface Rewrite {
  /** Those of the task's files that it changed. */
  paths: string[];
  revert(): Promise<void>;
}

/**
 * Runs something that may rewrite files, such as a formatter, as a part of the task: its changes are journaled, and do
 * not count as somebody else's. `shown` are the other files that the model has seen.
 */
export async function rewriting(workspace: Workspace, shown: string[], run: () => Promise<void>): Promise<Rewrite> {
  const { root } = workspace;
  const own = (await workspace.changes()).map(({ path }) => path);
  const earlier = own.map((path) => ({ path, before: currentContents(root, path) }));
  const asOurs = async (change: () => Promise<void>) => {
    // A file that the user had changed already must stay out of date, or the next edit would overwrite their work.
    const current = await Promise.all([...own, ...shown].map((path) => unlessRefused(workspace.readForEdit(path))));
    try {
      await workspace.watch(change);
    } finally {
      for (const { path } of current.filter((file) => file !== undefined)) {
        const file = await unlessRefused(workspace.read(path));
        if (file) workspace.markSeen(file);
      }
    }
  };

  await asOurs(run);
  const writes = earlier
    .map((file) => ({ ...file, after: currentContents(root, file.path) }))
    .filter(({ before, after }) => before !== unreadable && after !== unreadable && !sameState(before, after));
  return {
    paths: writes.map(({ path }) => path),
    async revert() {
      if (writes.length > 0) await asOurs(() => writeFiles(root, writes.map(inverseOf)));
    },
  };
}
