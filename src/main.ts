import { constants } from "node:os";
import type { Host } from "./commands/host.ts";
import { buildProgram, reportFailure } from "./commands/program.ts";
import { addPrompt, openPrompt } from "./commands/prompt.ts";
import { addRun } from "./commands/run.ts";
import { findHome, findProject } from "./config/project.ts";
import { hasCode } from "./core/errors.ts";
import { serverUrl } from "./models/host.ts";
import type { LoadAssistant } from "./ui/headless.ts";
import { createTerminal } from "./ui/terminal.ts";

/** How long a command has, after a signal, to stop its children and save. */
const graceMs = 3000;

const terminal = createTerminal();
const stopping = new AbortController();
const { signal } = stopping;

function stop(code: number): void {
  if (signal.aborted) return;
  stopping.abort();
  process.once("exit", () => {
    process.exitCode = code;
  });
  setTimeout(() => process.exit(), graceMs).unref();
}

for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
  process.on(name, () => stop(128 + constants.signals[name]));

for (const stream of [process.stdout, process.stderr]) {
  // A reader such as `head` has seen enough, or the terminal is gone. What is under way still finishes.
  stream.on("error", (error) => {
    if (!hasCode(error, "EPIPE", "EIO")) throw error;
  });
}

process.on("uncaughtException", (error) => stop(reportFailure(error, { terminal, signal })));

const loadAssistant: LoadAssistant = () => Promise.reject(new Error("The assistant is not wired in yet."));

try {
  const host: Host = {
    project: findProject(".", findHome(process.env)),
    terminal,
    signal,
    // Worked out on use, so that a bad OLLAMA_HOST stops only what needs the server.
    get server() {
      return serverUrl(process.env);
    },
    openPrompt: (settings) => openPrompt(host, program.opts(), settings, loadAssistant),
  };
  const loadForRun: LoadAssistant = async () => {
    (await import("./skills/starters.ts")).copyStarters(host.project.home);
    return loadAssistant();
  };
  const program = buildProgram(host, [(parent) => addRun(parent, host, loadForRun)]);
  addPrompt(program, host, loadAssistant);
  const args = process.argv.slice(2);
  if (args[0] === "-help") args[0] = "--help";
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  process.exitCode = reportFailure(error, { terminal, signal });
}
