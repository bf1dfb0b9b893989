import type { AddCommand } from "./host.ts";

export const addUninstall: AddCommand = (program, host) => {
  program
    .command("uninstall")
    .description("remove freeai, and keep its data")
    .option("--purge", "also remove its settings, sessions, undo history and indexes")
    .option("-y, --yes", "do not ask")
    .action(async (flags) => (await import("./uninstall-actions.ts")).uninstall(host, flags));
};
