import { UsageError } from "../core/errors.ts";
import type { AddCommand } from "./host.ts";
import { addTaskFlags, flagsOf } from "./task-flags.ts";

export const addAcp: AddCommand = (program, host) => {
  const command = addTaskFlags(program.command("acp"))
    .description("serve an editor over the Agent Client Protocol")
    .action(async () => {
      const { loadAssistant } = host;
      if (!loadAssistant) throw new UsageError("An editor starts this, as: freeai acp. Add that to its settings.");
      await (await import("../acp/server.ts")).serveEditor(host, flagsOf(command), loadAssistant);
    });
};
