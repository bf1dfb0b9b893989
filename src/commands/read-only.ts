import { Argument } from "commander";
import type { AddCommand } from "./host.ts";

export const addReadOnly: AddCommand = (program, host) => {
  program
    .command("read-only")
    .description("refuse every write for this session")
    .addArgument(new Argument("[state]").choices(["on", "off"]))
    .action(async (state = "on") => {
      const read_only = state === "on";
      host.terminal.print(
        read_only ? "Tasks can change nothing in this session. To end that: /read-only off" : "Tasks may change files.",
      );
      if (host.assistant) host.assistant.change({ read_only });
      else await host.openPrompt?.({ read_only });
    });
};
