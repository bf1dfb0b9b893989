import type { Command } from "commander";
import { UsageError } from "../core/errors.ts";
import type { RunRequest } from "../ui/headless.ts";
import type { Host, LoadAssistant } from "./host.ts";
import { addTaskFlags, flagsOf, settingsFrom, type TaskFlags } from "./task-flags.ts";

interface RunFlags extends TaskFlags {
  test?: string;
  plan: boolean;
  planOnly?: boolean;
  json?: boolean;
  continue?: boolean;
  session?: string;
  maxTurns?: string;
  maxTokens?: string;
}

const headless = () => import("../ui/headless.ts");

export function addRun(program: Command, host: Host, loadAssistant: LoadAssistant): void {
  const run: Command = addTaskFlags(program.command("run [task...]"))
    .description("do one task, given here or on standard input; a lone - adds standard input to it")
    .option("--test <command>", "the check that must pass")
    .option("--no-plan", "run the task as one open step, with no plan to approve")
    .option("--plan-only", "print the plan and stop")
    .option("--json", "print one event a line, ending with the result")
    .option("-c, --continue", "go on with the last conversation")
    .option("--session <id>", "go on with this conversation")
    .option("--max-turns <count>", "stop after this many model calls")
    .option("--max-tokens <count>", "stop after this many tokens")
    .exitOverride((error) => {
      if (run.opts().json && error.exitCode !== 0) void reportAsJson(error);
      throw error;
    })
    .action(async (words: string[], flags: RunFlags) => {
      try {
        const request = requestOf(words, flagsOf<RunFlags>(run));
        process.exitCode = await (await headless()).runOnce(request, host, loadAssistant);
      } catch (error) {
        if (flags.json) await reportAsJson(error);
        throw error;
      }
    });
}

async function reportAsJson(error: unknown): Promise<void> {
  (await headless()).printJsonFailure(error);
}

function requestOf(words: string[], flags: RunFlags): RunRequest {
  if (flags.planOnly && !flags.plan) throw new UsageError("--plan-only and --no-plan contradict each other. Keep one.");
  if (flags.test?.trim() === "") throw new UsageError('--test needs a command, such as --test "npm test".');
  const ownWords = words.filter((word) => word !== "-");
  return {
    task: ownWords.length > 0 ? ownWords.join(" ") : undefined,
    addsInput: ownWords.length > 0 && words.includes("-"),
    options: {
      test: flags.test,
      verbose: flags.verbose,
      plan: flags.planOnly ? "only" : flags.plan ? undefined : "none",
      maxTurns: limit("--max-turns", flags.maxTurns),
      maxTokens: limit("--max-tokens", flags.maxTokens),
    },
    settings: settingsFrom(flags),
    session: flags.session !== undefined ? { id: flags.session } : flags.continue ? "last" : "new",
    yes: flags.yes ?? false,
    allow: flags.allow ?? [],
    json: flags.json ?? false,
  };
}

function limit(flag: string, text?: string): number | undefined {
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new UsageError(`${flag} must be a whole number from 1 to 999999999, not "${text}".`);
}
