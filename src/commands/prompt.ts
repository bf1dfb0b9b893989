import { existsSync, statSync } from "node:fs";
import type { Command } from "commander";
import { findProject } from "../config/project.ts";
import { UsageError } from "../core/errors.ts";
import type { Settings } from "../core/settings.ts";
import { unknownCommand } from "./help.ts";
import type { Host, LoadAssistant } from "./host.ts";
import { addTaskFlags, settingsFrom, type TaskFlags } from "./task-flags.ts";

interface PromptFlags extends TaskFlags {
  resume?: true | string;
}

/** Makes `freeai [FOLDER]` open the prompt. It goes last, since a command inherits what is set before it. */
export function addPrompt(program: Command, host: Host, loadAssistant: LoadAssistant): void {
  addTaskFlags(program)
    .usage("[options] [FOLDER | COMMAND]")
    .argument("[folder]")
    .allowExcessArguments()
    .option("--resume [id]", "go on with an earlier session")
    .hook("preSubcommand", refuseStrayFlags)
    .action(async (folder: string | undefined, flags: PromptFlags) => {
      refuseUnlessOneFolder(program);
      const project = folder === undefined ? host.project : findProject(folder, host.project.home);
      await openPrompt({ ...host, project }, flags, {}, loadAssistant);
    });
}

export async function openPrompt(
  host: Host,
  flags: PromptFlags,
  chosen: Partial<Settings>,
  loadAssistant: LoadAssistant,
): Promise<void> {
  const [{ startRepl }, { readSettings }, { copyStarters }] = await Promise.all([
    import("../ui/repl.ts"),
    import("../config/settings.ts"),
    import("../skills/starters.ts"),
  ]);
  const { resume, yes = false, allow = [], verbose } = flags;
  const settings = { ...readSettings(host.project.home), ...chosen, ...settingsFrom(flags) };
  copyStarters(host.project.home);
  await startRepl({ host, resume, settings, yes, allow, verbose, loadAssistant });
}

/** A command would ignore the prompt's flags, and an ignored --offline is worse than an error. */
function refuseStrayFlags(program: Command, command: Command): void {
  const name = command.name();
  const honoured = (flag: string) =>
    ["mode", "read-only"].includes(name) ||
    (["run", "acp", "review"].includes(name) && command.options.some((option) => option.name() === flag));
  const stray = program.options.find((option) => option.attributeName() in program.opts() && !honoured(option.name()));
  if (!stray) return;
  throw new UsageError(`${stray.long} does not go before "${name}". See: freeai help ${name}`);
}

function refuseUnlessOneFolder(program: Command): void {
  const [first, ...rest] = program.args;
  if (first === undefined) return;
  const words = program.args.join(" ");
  const isFolder = existsSync(first) && statSync(first).isDirectory();
  if (isFolder && rest.length === 0) return;
  if (isFolder) throw new UsageError(`Give one folder and no command. To run a command there, cd to ${first} first.`);
  const advice = words.includes(" ") ? 'For a task: freeai run "TASK"' : undefined;
  throw unknownCommand(program, first, { kind: "a command or a folder", advice });
}
