import { join } from "node:path";
import picomatch from "picomatch";
import { isSecretPath, maskSecrets } from "../code/secrets.ts";
import { unlessRefused } from "../core/errors.ts";
import { type GitReader, splitAtNul } from "../workspace/git.ts";
import { entryAt } from "../workspace/paths.ts";
import { readText } from "../workspace/read-text.ts";
import { textOf } from "../workspace/text.ts";
import { policy } from "./policy.ts";
import type { Range } from "./range.ts";

export interface ChangedFile {
  path: string;
  /** Its path before the change. Absent for a new file. */
  was?: string;
  /** Why it is not for review. */
  skipped?: string;
}

const isGenerated = picomatch(policy.generated, { basename: true, dot: true });
const ordinaryFile = /^100/;

export async function changedFiles(git: GitReader, { from, to }: Range): Promise<ChangedFile[]> {
  const fields = splitAtNul(await git(["diff", "--raw", "-z", "-M", from, ...(to ? [to] : []), "--"])).values();
  const files = new Map<string, ChangedFile>();
  // Each entry is ":MODE MODE HASH HASH STATUS", then its path, or two for a rename.
  for (const entry of fields) {
    const [oldMode = "", newMode = "", , , status = ""] = entry.slice(1).split(" ");
    const first = fields.next().value ?? "";
    const path = status.startsWith("R") ? (fields.next().value ?? "") : first;
    const skipped = status === "D" ? "deleted" : ordinaryFile.test(newMode) ? undefined : "not an ordinary file";
    files.set(path, { path, was: ordinaryFile.test(oldMode) ? first : undefined, skipped });
  }
  const untracked = to ? [] : splitAtNul(await git(["ls-files", "-z", "--others", "--exclude-standard"]));
  for (const path of untracked) files.set(path, { path });
  return [...files.values()].map((file) => ({ ...file, skipped: file.skipped ?? reasonToSkip(file) }));
}

function reasonToSkip({ path, was = path }: ChangedFile): string | undefined {
  if (isSecretPath(path) || isSecretPath(was)) return "secret";
  return isGenerated(path) ? "generated" : undefined;
}

/**
 * Undefined if the file is not text. Each version is masked whole, since a hunk may hold the middle of a key with
 * nothing to tell it by.
 */
export async function versionsOf(
  { path, was }: ChangedFile,
  { from, to }: Range,
  { git, root }: { git: GitReader; root: string },
): Promise<{ before: string; after: string } | undefined> {
  const committed = async (commit: string, name: string) =>
    textOf(await git(["cat-file", "blob", `${commit}:${name}`]));
  // An untracked link may lead out of the project.
  const onDisk = async () =>
    entryAt(join(root, path))?.isFile() ? (await unlessRefused(readText(root, path)))?.text : undefined;
  const after = await (to ? committed(to, path) : onDisk());
  if (after === undefined) return undefined;
  const before = was === undefined ? "" : ((await committed(from, was)) ?? "");
  return { before: maskSecrets(before), after: maskSecrets(after) };
}
