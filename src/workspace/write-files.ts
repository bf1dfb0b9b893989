import { createHash } from "node:crypto";
import { accessSync, constants, renameSync, rmdirSync, rmSync, type Stats } from "node:fs";
import { link, mkdir, open, symlink } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { onceFree } from "../config/windows.ts";
import { Refusal, UsageError } from "../core/errors.ts";
import { type Contents, currentContents, sameState } from "./contents.ts";
import { diskCause } from "./disk-errors.ts";
import { overwrite } from "./overwrite.ts";
import { entryAt, foldersOf, leadsElsewhere } from "./paths.ts";

export interface Write {
  path: string;
  before: Contents | null;
  after: Contents | null;
}

export const inverseOf = ({ path, before, after }: Write): Write => ({ path, before: after, after: before });

export function changedOnDisk(path: string): Refusal {
  return new Refusal(`${path} has changed since it was read, so nothing was written. Read it again.`);
}

/**
 * Lands all of the writes or none. Each new version is first written whole beside its file, so that a full disk stops
 * things before any file has changed, and a crash leaves every file wholly old or wholly new.
 */
export async function writeFiles(root: string, writes: Write[]): Promise<void> {
  const folders = missingFolders(root, writes);
  const landed: Write[] = [];
  let path = "";
  try {
    const staged = new Set<Write>();
    const moved = hardLinksMoved(root, writes);
    for (const write of writes) {
      path = write.path;
      if (await stage(resolve(root, path), write.after, write.before ? undefined : moved.get(write.after?.hash))) {
        staged.add(write);
      }
    }
    // Removals go last, so that a moved file is never in neither place.
    for (const write of writes.toSorted((a, b) => Number(!a.after) - Number(!b.after))) {
      path = write.path;
      await onceFree(() => land(root, write, staged.has(write)));
      landed.push(write);
    }
  } catch (error) {
    removeStaged(root, writes);
    // One at a time, so that a failure here cannot start another rollback. The journal has whatever stays.
    for (const write of landed.reverse()) await writeFiles(root, [inverseOf(write)]).catch(() => {});
    removeEmptyFolders(root, folders);
    const cause = diskCause(error);
    throw cause ? new UsageError(`Cannot write ${path}: ${cause}`) : error;
  }
}

export function isReadOnly(root: string, path: string): boolean {
  const full = resolve(root, path);
  const entry = entryAt(full);
  if (!entry?.isFile()) return false;
  try {
    accessSync(full, constants.W_OK);
    return (entry.mode & 0o222) === 0;
  } catch {
    return true;
  }
}

export function missingFolders(root: string, writes: Write[]): string[] {
  const needed = new Set(writes.flatMap(({ path, after }) => (after ? foldersOf(path) : [])));
  return [...needed].filter((folder) => !entryAt(resolve(root, folder)));
}

export function removeEmptyFolders(root: string, folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      if (!leadsElsewhere(root, folder)) rmdirSync(resolve(root, folder));
    } catch {
      // It is in use, or already gone.
    }
  }
}

/** Clears what a failed or killed write left beside these files. */
export function removeStaged(root: string, files: { path: string }[]): void {
  for (const { path } of files) {
    const staged = stagingPath(resolve(root, path));
    if (entryAt(staged)) rmSync(staged, { force: true });
  }
}

/** The name follows from the file's, so that it can be found after a crash. */
function stagingPath(full: string): string {
  return join(dirname(full), `.freeai-${createHash("sha256").update(full).digest("hex").slice(0, 12)}.tmp`);
}

/** Files with several names that these writes remove, by content. One that reappears elsewhere is being moved. */
function hardLinksMoved(root: string, writes: Write[]): Map<string | undefined, string> {
  const removed = writes.flatMap(({ path, before, after }) =>
    before && !before.link && !after ? [[before.hash, resolve(root, path)] as const] : [],
  );
  return new Map(removed.filter(([, full]) => (entryAt(full)?.nlink ?? 0) > 1));
}

/** Returns false where no copy could take the file's place: it has other names, or an owner that we cannot give. */
async function stage(full: string, contents: Contents | null, movedFrom?: string): Promise<boolean> {
  if (!contents) return false;
  const old = entryAt(full);
  if (old?.isFile() && old.nlink > 1 && !contents.link) return false;
  const staged = stagingPath(full);
  await mkdir(dirname(full), { recursive: true });
  rmSync(staged, { force: true });
  if (movedFrom) await link(movedFrom, staged);
  else if (contents.link) await symlink(contents.bytes, staged);
  else if (!(await writeCopy(staged, contents, old?.isFile() ? old : undefined))) {
    rmSync(staged);
    return false;
  }
  return true;
}

async function writeCopy(staged: string, { bytes, mode }: Contents, old?: Stats): Promise<boolean> {
  const file = await open(staged, "wx", mode);
  try {
    const made = await file.stat();
    if (old && (old.uid !== made.uid || old.gid !== made.gid)) {
      const owned = await file.chown(old.uid, old.gid).then(
        () => true,
        () => false,
      );
      if (!owned) return false;
    }
    await file.writeFile(bytes);
    if (mode !== undefined && mode !== (made.mode & 0o7777)) await file.chmod(mode);
    await file.sync();
    return true;
  } finally {
    await file.close();
  }
}

/** Synchronous, to keep the moment between the last look and the change as short as it can be. */
function land(root: string, { path, before, after }: Write, staged: boolean): void {
  const full = resolve(root, path);
  if (leadsElsewhere(root, path) || !sameState(currentContents(root, path), before)) throw changedOnDisk(path);
  if (!after) rmSync(full, { force: true });
  else if (staged) renameSync(stagingPath(full), full);
  else overwrite(full, after);
}
