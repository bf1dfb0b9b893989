import { UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import type { AddCommand } from "./host.ts";

export const addOutput: AddCommand = (program, host) => {
  program
    .command("output <id>")
    .description("show the whole of a shortened output, such as c1")
    .action((id: string) => {
      if (!host.assistant) throw new UsageError("Outputs are kept only while the prompt is open. Type this there.");
      const text = host.assistant.output(id.toLowerCase());
      if (text === undefined) throw new UsageError(`There is no output ${id}. A shortened output names its id.`);
      host.terminal.print(printable(text));
    });
};
