import { CommanderError } from "commander";
import { messageOf, UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import { exitCodes } from "../core/result.ts";
import { Unconfirmed } from "./confirm.ts";
import type { Host } from "./host.ts";

/** Shows why a command ended, with no stack trace, and gives the exit code for it. */
export function reportFailure(error: unknown, { terminal, signal }: Pick<Host, "terminal" | "signal">): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (signal.aborted) return exitCodes.interrupted;
  terminal.note(printable(messageOf(error)));
  if (error instanceof Unconfirmed) return exitCodes["needs-approval"];
  return error instanceof UsageError ? 2 : exitCodes.failed;
}
