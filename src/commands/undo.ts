import type { AddCommand } from "./host.ts";

const descriptions = { undo: "take back the last task", redo: "bring back the task that was last undone" };

export const addUndo: AddCommand = (program, host) => {
  for (const direction of ["undo", "redo"] as const) {
    program
      .command(direction)
      .description(descriptions[direction])
      .option("-y, --yes", "go ahead without asking")
      .action(async ({ yes }: { yes?: boolean }) => (await import("./undo-actions.ts")).travel(host, direction, yes));
  }
};
