import { isAbsolute } from "node:path";
import * as z from "zod";
import type { Effect } from "../core/effect.ts";
import { Refusal } from "../core/errors.ts";
import { type Action, defineTool, type ToolResult } from "../core/tool.ts";
import { classify } from "../shell/classify.ts";
import { namedPaths } from "../shell/named-paths.ts";
import { commandLists, matchesAny } from "../shell/patterns.ts";
import { type Command, defaultTimeoutMs, type Outcome, type Shell } from "../shell/shell.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { jobAction } from "./shell-jobs.ts";

const maxTimeoutSeconds = 3600;

export function shellTool(shell: Shell, workspace: Workspace) {
  function action(command: Command & { command: string }, background: boolean): Action {
    const { command: line, cwd, network, unconfined } = command;
    const effects: Effect[] = [{ kind: "shell", command: line, cwd }];
    if (network || unconfined) effects.push({ kind: "network", command: line, unconfined });
    return {
      effects,
      onlyReads: command.reader,
      async run(signal) {
        const run = () => (background ? shell.start(command, signal) : shell.run(command, signal));
        const outcome = await (command.reader ? run() : workspace.watch(run));
        if (unconfined || (network && !outcome.blocked))
          workspace.noteIrreversible(`What \`${line}\` did beyond the project's files.`);
        const result = resultOf(outcome, command);
        if (!outcome.blocked) return result;
        const widened = { ...command, network: true, unconfined: outcome.blocked === "files" };
        const { effects, run: rerun } = action(widened, background);
        // The command itself has been allowed already.
        return { ...result, wider: { effects: effects.slice(1), run: rerun } };
      },
    };
  }

  return defineTool({
    name: "shell",
    schema: z.object({
      command: z.string(),
      background: z.boolean().optional(),
      cwd: z.string().optional(),
      timeout: z.number().optional(),
    }),
    async prepare({ command, background, cwd: folder, timeout }) {
      if (!command.trim() || command.includes("\0")) throw new Refusal("Give the command to run, as plain text.");
      const aboutJobs = jobAction(command, shell.jobs);
      if (aboutJobs) return aboutJobs;
      const cwd = folder ? workspace.resolve(folder) : "";
      if (cwd && !workspace.isFolder(cwd))
        throw new Refusal(`${folder} is not a folder. Leave cwd out to run in the project.`);
      const facts = await classify(command);
      if (facts.commands.some((words) => matchesAny(words, commandLists.git_tool))) {
        throw new Refusal("Use the git tool to stage, commit, push, pull, switch or init. Nothing was run.");
      }
      const named = namedPaths(facts, workspace.root, cwd);
      const request = {
        command,
        cwd: cwd === "." ? "" : cwd,
        timeoutMs: timeoutOf(timeout),
        network: facts.network,
        reader: facts.kind === "reader",
        readsGit: facts.readsGit,
        paths: named.map(({ path }) => path).filter(isAbsolute),
        revealed: named.flatMap(({ path, secret }) => (secret ? [path] : [])),
      };
      return action(request, background === true || facts.server);
    },
  });
}

function timeoutOf(timeout: number | undefined): number {
  if (!timeout || timeout < 0) return defaultTimeoutMs;
  // Models that learnt on other agents give milliseconds. A number that could be either gets the longer time.
  const seconds = timeout > maxTimeoutSeconds ? timeout / 1000 : timeout;
  return Math.min(seconds, maxTimeoutSeconds) * 1000;
}

function resultOf(outcome: Outcome & { job?: string }, { timeoutMs = 0, reader }: Command): ToolResult {
  const { code, output, timedOut, blocked, job } = outcome;
  const result = (ok: boolean, summary: string, note: string): ToolResult => ({
    ok,
    summary,
    printed: output.trimEnd(),
    output: [output.trimEnd(), note].filter(Boolean).join("\n") || "(no output)",
  });
  if (job)
    return result(
      true,
      `running as job ${job}`,
      `Still running as job ${job}. Run \`jobs ${job}\` for its output, \`kill ${job}\` to stop it.`,
    );
  if (blocked) {
    const what = blocked === "network" ? "the network or a local service" : "files outside the project, or in .git";
    return result(
      false,
      `the sandbox kept it from ${what}`,
      `The sandbox kept it from ${what}. That is not a bug in the code: do not change code for it.`,
    );
  }
  if (timedOut) {
    const stopped = `stopped after ${timeoutMs / 1000} s`;
    return result(false, stopped, `It was ${stopped}. Set background for a server, or a longer timeout in seconds.`);
  }
  // grep and diff answer "none" and "different" with 1.
  const ok = code === 0 || (reader === true && code === 1 && output === "");
  return result(ok, `exit code ${code}`, code === 0 ? "" : `Exit code ${code}.`);
}
