import { CommanderError } from "commander";
import { findHome } from "../config/project.ts";
import { Failure, messageOf, Refusal, UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import { exitCodes } from "../core/result.ts";
import { logError } from "../setup/error-log.ts";
import { Unconfirmed } from "./confirm.ts";
import type { Host } from "./host.ts";

const longestLine = 500;

/** Shows why a command ended, with no stack trace, and gives the exit code for it. */
export function reportFailure(
  error: unknown,
  { terminal, signal, project }: Pick<Host, "terminal" | "signal"> & Partial<Pick<Host, "project">>,
): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (signal.aborted) return exitCodes.interrupted;
  const foreseen = error instanceof UsageError || error instanceof Failure || error instanceof Refusal;
  terminal.note(printable(foreseen ? error.message : logged(error, project?.home ?? findHome(process.env))));
  if (error instanceof Unconfirmed) return exitCodes["needs-approval"];
  return error instanceof UsageError ? 2 : exitCodes.failed;
}

function logged(error: unknown, home: string): string {
  const line = messageOf(error).slice(0, longestLine).replace(/\s+/g, " ").trim() || "An unexpected error.";
  const log = logError(home, error);
  return log ? `${line} (The trace is in ${log})` : line;
}
