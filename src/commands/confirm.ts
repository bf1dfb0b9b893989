import { UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import type { Host } from "./host.ts";

/** A command needed a yes that nobody gave. */
export class Unconfirmed extends UsageError {}

/** Asks, unless the command was given `--yes`. */
export async function confirmed(host: Host, question: string, yes: boolean | undefined): Promise<boolean> {
  const answer = yes || (await host.terminal.confirm(question));
  if (answer === undefined) throw new Unconfirmed(`No answer to "${question}" To go ahead unasked, add --yes.`);
  return answer;
}

/** For a question that states a size or a command, which `--yes` must not hide. */
export function confirmedAloud(host: Host, question: string, yes: boolean | undefined): Promise<boolean> {
  if (yes) host.terminal.note(printable(`${question} Yes`));
  return confirmed(host, question, yes);
}
