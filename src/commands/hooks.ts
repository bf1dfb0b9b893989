import type { AddFlags } from "./hooks-actions.ts";
import type { AddCommand } from "./host.ts";

const actions = () => import("./hooks-actions.ts");

export const addHooks: AddCommand = (program, host) => {
  const hooks = program.command("hooks").description("run your own commands around tools, edits and tasks");
  hooks
    .command("list", { isDefault: true })
    .description("list the hooks")
    .action(async () => (await actions()).list(host));
  hooks
    .command("add")
    .description("add a hook")
    .argument("<event>", "before_tool, after_edit or task_end")
    .argument("<command>", "a line for the shell, in quotes")
    .option("--match <globs...>", "only for these tools, or after an edit of these files")
    .option("--timeout <seconds>", "its time limit")
    .action(async (event: string, command: string, flags: AddFlags) =>
      (await actions()).add(host, event, command, flags),
    );
  hooks
    .command("remove <number>")
    .description("remove a hook, by its number in the list")
    .action(async (number: string) => (await actions()).remove(host, number));
  addTrust(hooks, host);
};

/** One answer covers a project's hooks and its MCP servers, so both commands have these. There is no `--yes`. */
export const addTrust: AddCommand = (parent, host) => {
  parent
    .command("trust")
    .description("read what this project proposes, and let it start")
    .argument("[fingerprint]", "trust the text with this fingerprint, unasked")
    .action(async (fingerprint?: string) => (await actions()).trust(host, fingerprint));
  parent
    .command("untrust")
    .description("stop running what this project proposes")
    .action(async () => (await actions()).untrust(host));
};
