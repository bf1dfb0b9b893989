import { Option } from "commander";
import type { AddCommand } from "./host.ts";

export const addIndex: AddCommand = (program, host) => {
  program
    .command("index")
    .description("build or refresh this project's search index")
    .addOption(new Option("--status", "show what is indexed, and change nothing").conflicts("rebuild"))
    .option("--rebuild", "discard the index and build it again")
    .action(async ({ status, rebuild }: { status?: boolean; rebuild?: boolean }) => {
      const { buildIndex, showIndexStatus } = await import("./index-actions.ts");
      await (status ? showIndexStatus(host) : buildIndex(host, Boolean(rebuild)));
    });
};
