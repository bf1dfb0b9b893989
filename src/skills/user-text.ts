import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { isSecretPath } from "../code/secrets.ts";
import { hasCode, UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import type { Project } from "../core/project.ts";

const maxBytes = 1_000_000;

/** The names in a folder; none if it cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP")) return [];
    throw error;
  }
}

/** The file of this name in a folder, in any letter case. */
export function fileNamed(name: string, folder: string): string | undefined {
  const found = namesIn(folder).filter((other) => other.toLowerCase() === name.toLowerCase());
  const entry = found.includes(name) ? name : found[0];
  return entry && join(folder, entry);
}

/** Instructions that someone wrote for the model, with LF line ends. Throws with the reason if they cannot be used. */
export function readUserText(path: string, { root }: Project): string {
  const real = realpathSync.native(path);
  const inProject = (file: string) => file.startsWith(join(root, sep));
  // A cloned repository could otherwise link its instructions to any file of the user's.
  if (real !== path && inProject(path) && (!inProject(real) || isSecretPath(real.replaceAll(sep, "/")))) {
    throw new UsageError("it links to a secret or out of the project");
  }
  const stats = statSync(real);
  if (!stats.isFile()) throw new UsageError("it is not a file");
  if (stats.size > maxBytes) throw new UsageError("it is over 1 MB");
  const text = new TextDecoder().decode(readFileSync(real));
  if (text.includes("\0")) throw new UsageError("it is not UTF-8 text; save it as UTF-8");
  return printable(text.replace(/\r\n?/g, "\n")).replaceAll("\u00a0", " ");
}
