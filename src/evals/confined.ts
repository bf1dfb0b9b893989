import { tmpdir } from "node:os";
import { relative } from "node:path";
import { realPath } from "../shell/locations.ts";
import { sandboxProblem } from "../shell/sandbox.ts";
import { type Command, type Outcome, Shell } from "../shell/shell.ts";
import type { Scratch } from "./scratch.ts";

/** Runs code that a model wrote. Where there is a sandbox, it has no network and writes only to the scratch folder. */
export async function runConfined({ folder, home }: Scratch, command: Command, signal: AbortSignal): Promise<Outcome> {
  const project = { root: folder, cwd: folder, isGit: false, home, data: home };
  const shell = new Shell(project, { sandbox: true, notify() {} });
  try {
    return await shell.run({ ...command, cwd: relative(folder, command.cwd) }, signal);
  } finally {
    await shell.close();
  }
}

/** Says why, if this machine has no sandbox. */
export function missingSandbox(): Promise<string | undefined> {
  const temp = realPath(tmpdir());
  return sandboxProblem({ root: temp, temp, writable: [], readOnly: [], hidden: [], shown: [], network: false });
}
