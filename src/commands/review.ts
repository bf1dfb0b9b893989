import type { AddCommand } from "./host.ts";
import { addModelFlags, flagsOf } from "./task-flags.ts";

export const addReview: AddCommand = (program, host) => {
  const command = addModelFlags(program.command("review [ref]"))
    .description("review the uncommitted changes, or a branch")
    .action(async (ref?: string) => (await import("./review-actions.ts")).showReview(host, ref, flagsOf(command)));
};
