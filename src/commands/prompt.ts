import { existsSync, statSync } from "node:fs";
import type { Command } from "commander";
import { findProject } from "../config/project.ts";
import { parseSetting } from "../config/settings-values.ts";
import { UsageError } from "../core/errors.ts";
import type { Settings } from "../core/settings.ts";
import type { LoadAssistant } from "../ui/headless.ts";
import { unknownCommand } from "./help.ts";
import type { Host } from "./host.ts";

interface PromptFlags {
  model?: string;
  yes?: boolean;
  allow?: string[];
  toolCalling?: string;
  offline?: boolean;
  resume?: true | string;
}

/** Makes `freeai [FOLDER]` open the prompt. It goes last, since a command inherits what is set before it. */
export function addPrompt(program: Command, host: Host, loadAssistant: LoadAssistant): void {
  program
    .usage("[options] [FOLDER | COMMAND]")
    .argument("[folder]")
    .allowExcessArguments()
    .option("-m, --model <name>", "the model for this session")
    .option("-y, --yes", "answer yes to each plan and question")
    .option("--allow <rule>", "grant a permission, as for run", (rule, rules: string[] = []) => [...rules, rule])
    .option("--tool-calling <way>", "auto, native or guided")
    .option("--offline", "let nothing leave this machine")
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
  const { model, toolCalling, offline, resume, yes = false, allow = [] } = flags;
  const settings = { ...readSettings(host.project.home), ...chosen };
  if (model !== undefined) settings.active_model = parseSetting("active_model", model, "--model");
  if (toolCalling !== undefined) settings.tool_calling = parseSetting("tool_calling", toolCalling, "--tool-calling");
  settings.offline ||= offline ?? false;
  copyStarters(host.project.home);
  await startRepl({ host, resume, settings, yes, allow, loadAssistant });
}

/** A command would ignore the prompt's flags, and an ignored --offline is worse than an error. */
function refuseStrayFlags(program: Command, command: Command): void {
  const honoured = (flag: string) => command.name() === "mode" || (command.name() === "run" && flag !== "resume");
  const stray = program.options.find((option) => option.attributeName() in program.opts() && !honoured(option.name()));
  if (!stray) return;
  throw new UsageError(`${stray.long} does not go before "${command.name()}". See: freeai help ${command.name()}`);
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
