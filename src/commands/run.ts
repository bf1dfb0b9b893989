import { type Command, Option } from "commander";
import { parseSetting } from "../config/settings-values.ts";
import { UsageError } from "../core/errors.ts";
import type { Settings } from "../core/settings.ts";
import type { LoadAssistant, RunRequest } from "../ui/headless.ts";
import type { Host } from "./host.ts";

interface RunFlags {
  model?: string;
  yes?: boolean;
  allow?: string[];
  test?: string;
  plan: boolean;
  planOnly?: boolean;
  toolCalling?: string;
  json?: boolean;
  continue?: boolean;
  session?: string;
  maxTurns?: string;
  maxTokens?: string;
  offline?: boolean;
}

const headless = () => import("../ui/headless.ts");

export function addRun(program: Command, host: Host, loadAssistant: LoadAssistant): void {
  const run: Command = program
    .command("run [task...]")
    .description("do one task, given here or on standard input")
    .option("-m, --model <name>", "the model for this run")
    .option("-y, --yes", "answer yes to the plan and to each question")
    .addOption(
      new Option("--allow <rule>", "grant write:GLOB, shell:COMMAND, secret:GLOB, mcp:NAME, network or push").argParser(
        (rule, rules: string[] = []) => [...rules, rule],
      ),
    )
    .option("--test <command>", "the check that must pass")
    .option("--no-plan", "run the task as one open step, with no plan to approve")
    .option("--plan-only", "print the plan and stop")
    .option("--tool-calling <way>", "auto, native or guided")
    .option("--json", "print one event a line, ending with the result")
    .option("-c, --continue", "go on with the last conversation")
    .option("--session <id>", "go on with this conversation")
    .option("--max-turns <count>", "stop after this many model calls")
    .option("--max-tokens <count>", "stop after this many tokens")
    .option("--offline", "let nothing leave this machine")
    .exitOverride((error) => {
      if (run.opts().json && error.exitCode !== 0) void reportAsJson(error);
      throw error;
    })
    .action(async (words: string[], flags: RunFlags) => {
      try {
        const request = requestOf(words, flags, program.opts());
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

/** `early` holds the flags that came before the word `run`. */
function requestOf(words: string[], own: RunFlags, early: Partial<RunFlags>): RunRequest {
  const flags = { ...early, ...own, allow: [...(early.allow ?? []), ...(own.allow ?? [])] };
  if (flags.planOnly && !flags.plan) throw new UsageError("--plan-only and --no-plan contradict each other. Keep one.");
  if (flags.test?.trim() === "") throw new UsageError('--test needs a command, such as --test "npm test".');
  const settings: Partial<Settings> = {};
  if (flags.model !== undefined) settings.active_model = parseSetting("active_model", flags.model, "--model");
  if (flags.toolCalling !== undefined) {
    settings.tool_calling = parseSetting("tool_calling", flags.toolCalling, "--tool-calling");
  }
  if (flags.offline) settings.offline = true;
  return {
    task: words.length > 0 && words.join() !== "-" ? words.join(" ") : undefined,
    options: {
      test: flags.test,
      plan: flags.planOnly ? "only" : flags.plan ? undefined : "none",
      maxTurns: limit("--max-turns", flags.maxTurns),
      maxTokens: limit("--max-tokens", flags.maxTokens),
    },
    settings,
    session: flags.session !== undefined ? { id: flags.session } : flags.continue ? "last" : "new",
    yes: flags.yes ?? false,
    allow: flags.allow,
    json: flags.json ?? false,
  };
}

function limit(flag: string, text?: string): number | undefined {
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new UsageError(`${flag} must be a whole number from 1 to 999999999, not "${text}".`);
}
