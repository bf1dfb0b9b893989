import { Command } from "commander";
import { version } from "../../package.json";
import { printable } from "../core/printable.ts";
import { addAcp } from "./acp.ts";
import { addCompletion } from "./completion.ts";
import { addConfig } from "./config.ts";
import { addDiff } from "./diff.ts";
import { addDoctor } from "./doctor.ts";
import { addEval } from "./eval.ts";
import { reportFailure } from "./failure.ts";
import { addHelp, helpLayout, unknownCommand } from "./help.ts";
import { addHistory } from "./history.ts";
import { addHooks } from "./hooks.ts";
import type { AddCommand, Host } from "./host.ts";
import { addIndex } from "./index-command.ts";
import { addJobs } from "./jobs.ts";
import { subcommand } from "./match.ts";
import { addMcp } from "./mcp.ts";
import { addMemory } from "./memory.ts";
import { addMode } from "./mode.ts";
import { addModel } from "./model.ts";
import { addOutput } from "./output.ts";
import { addPermissions } from "./permissions.ts";
import { addReadOnly } from "./read-only.ts";
import { addReview } from "./review.ts";
import { addSearch } from "./search.ts";
import { addServer } from "./server.ts";
import { addSession } from "./session.ts";
import { addSetup } from "./setup.ts";
import { addSkills } from "./skills.ts";
import { addTrace } from "./trace.ts";
import { addUndo } from "./undo.ts";
import { addUninstall } from "./uninstall.ts";

/** In the order that help lists them. */
const commands: AddCommand[] = [
  addModel,
  addMode,
  addReadOnly,
  addConfig,
  addUndo,
  addDiff,
  addReview,
  addOutput,
  addJobs,
  addPermissions,
  addSearch,
  addIndex,
  addSkills,
  addMemory,
  addHistory,
  addSession,
  addTrace,
  addServer,
  addMcp,
  addHooks,
  addAcp,
  addEval,
  addSetup,
  addDoctor,
  addUninstall,
  addCompletion,
  addHelp,
];

/** The commands that a shell and the prompt share. `first` adds others ahead of them. */
export function buildProgram(host: Host, first: AddCommand[] = []): Command {
  const program = new Command("freeai")
    .description("A coding assistant that runs wholly on your laptop, against Ollama.")
    .version(version, "--version", "print the version")
    .helpOption("-h, --help", "show this help")
    .helpCommand(false)
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp(helpLayout)
    .configureOutput({
      writeOut: (text) => host.terminal.print(text.trimEnd()),
      writeErr: (text) => host.terminal.note(printable(text.trimEnd())),
      getOutHelpWidth: () => host.terminal.columns,
      getErrHelpWidth: () => host.terminal.columns,
    });
  for (const add of [...first, ...commands]) add(program, host);
  return program;
}

/** For the prompt: a failure is shown, and ends nothing. Gives an exit code. */
export async function runCommand(args: string[], host: Host): Promise<number> {
  try {
    // Commander keeps what it has parsed, so each line gets a program of its own.
    const program = buildProgram(host);
    const [name = ""] = args;
    if (!subcommand(program, name)) throw unknownCommand(program, name);
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    return reportFailure(error, host);
  }
}
