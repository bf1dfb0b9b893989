import { constants } from "node:os";
import { findHome, findProject } from "../config/project.ts";
import { hasCode } from "../core/errors.ts";
import { serverUrl } from "../models/host.ts";
import { createTerminal } from "../ui/terminal.ts";
import { reportFailure } from "./failure.ts";
import type { Host, LoadAssistant } from "./host.ts";
import { buildProgram } from "./program.ts";
import { addPrompt, openPrompt } from "./prompt.ts";
import { addRun } from "./run.ts";

/** How long a command has, after a signal, to stop its children and save. */
const graceMs = 3000;
/** A pipe has no window to fit, so tables keep all their columns. */
const pipedColumns = 200;

/** Carries out a command line. This owns the process: its signals, its streams and its exit code. */
export async function runCommandLine(args: string[], loadAssistant: LoadAssistant): Promise<void> {
  const terminal = process.stdout.isTTY ? createTerminal() : { ...createTerminal(), columns: pipedColumns };
  const signal = watchProcess((error) => reportFailure(error, { terminal, signal }));
  try {
    const loadWithSkills: LoadAssistant = async () => {
      (await import("../skills/starters.ts")).copyStarters(host.project.home);
      return loadAssistant();
    };
    const host: Host = {
      project: findProject(".", findHome(process.env)),
      terminal,
      signal,
      // Worked out on use, so that a bad OLLAMA_HOST stops only what needs the server.
      get server() {
        return serverUrl(process.env);
      },
      openPrompt: (settings) => openPrompt(host, program.opts(), settings, loadAssistant),
      loadAssistant: loadWithSkills,
    };
    const program = buildProgram(host, [(parent) => addRun(parent, host, loadWithSkills)]);
    addPrompt(program, host, loadAssistant);
    await program.parseAsync(args[0] === "-help" ? ["--help"] : args, { from: "user" });
  } catch (error) {
    process.exitCode = reportFailure(error, { terminal, signal });
  }
}

/** The signal aborts when freeai must end. `report` shows an error that nothing caught, and gives its exit code. */
function watchProcess(report: (error: unknown) => number): AbortSignal {
  const stopping = new AbortController();
  function stop(code: number): void {
    if (stopping.signal.aborted) return;
    stopping.abort();
    process.once("exit", () => {
      process.exitCode = code;
    });
    setTimeout(() => process.exit(), graceMs).unref();
  }
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => stop(128 + constants.signals[name]));
  }
  process.on("uncaughtException", (error) => stop(report(error)));
  for (const stream of [process.stdout, process.stderr]) {
    // A reader such as `head` has seen enough, or the terminal is gone. What is under way still finishes.
    stream.on("error", (error) => {
      if (!hasCode(error, "EPIPE", "EIO")) throw error;
    });
  }
  return stopping.signal;
}
