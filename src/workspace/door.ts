import { resolve } from "node:path";
import { refuseMask } from "../code/secrets.ts";
import type { FileChange } from "../core/change.ts";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { type Contents, contentsOf, readContents, sameState } from "./contents.ts";
import { entryAt, foldersOf, isInGitFolder, isInside, resolveEntry, resolvePath } from "./paths.ts";
import { spliceBytes } from "./splice-bytes.ts";
import { maxTextBytes, textOf, withLineFeeds } from "./text.ts";
import { changedOnDisk, isReadOnly, type Write } from "./write-files.ts";

/** The project rule that forbids writing at a path, if there is one. */
export type Forbids = (path: string) => string | undefined;

/** Turns changes of text into writes of bytes, or refuses them. Touches nothing. */
export function writesFor(project: Project, changes: FileChange[], forbids?: Forbids): Write[] {
  const writes = new Map<string, Write>();
  const open = (path: string): Write => {
    const known = writes.get(path);
    if (known) return known;
    refuseBarredPath(project, path, forbids);
    const before = readContents(project.root, path);
    const write = { path, before, after: before };
    writes.set(path, write);
    return write;
  };
  for (const change of changes) {
    refuseMask(change.before, change.after);
    if (change.after.length > maxTextBytes) throw new Refusal(`${change.path} would be too large to write as text.`);
    const target = open(change.path);
    const source = change.kind === "move" ? open(change.from ?? change.path) : target;
    if (target.after && (change.kind === "create" || change.kind === "move")) {
      throw new Refusal(`${change.path} already exists. Edit it, or choose another name.`);
    }
    const after = changed(source.after, change);
    source.after = null;
    target.after = after;
  }
  return [...writes.values()].filter(({ before, after }) => !sameState(before, after));
}

function changed(old: Contents | null, { path, kind, before, after, from = path }: FileChange): Contents | null {
  if (kind === "create") return contentsOf(Buffer.from(after));
  if (!old) throw new Refusal(`${from} does not exist any more.`);
  const text = old.link ? undefined : textOf(old.bytes);
  if (!old.link && (text ?? "") !== before) throw changedOnDisk(from);
  if (kind === "delete") return null;
  if (text !== undefined) return withLineFeeds(after) === text ? old : contentsOf(spliceBytes(old.bytes, after), old);
  if (kind === "move" && after === before) return old;
  if (old.link) throw new Refusal(`${from} is a link. Change the file that it leads to.`);
  if (kind !== "replace") throw new Refusal(`${from} is not a text file, so it cannot be edited.`);
  return contentsOf(Buffer.from(after), old);
}

function refuseBarredPath({ root, home }: Project, path: string, forbids?: Forbids): void {
  const real = resolveEntry(root, path);
  if (real !== path) throw new Refusal(`${path} leads to ${real}, so nothing was written. Name the real path.`);
  if (isInGitFolder(path)) throw new Refusal(`${path} belongs to git and is never written. Use the git tool.`);
  if (isInside(resolve(root, resolvePath(root, home)), resolve(root, path))) {
    throw new Refusal(`${path} is in freeai's own home, which a task may not change.`);
  }
  const rule = forbids?.(path);
  if (rule) throw new Refusal(`A project rule forbids changing ${path}: ${rule}`);
  if (isReadOnly(root, path)) throw new Refusal(`${path} is read-only. The user must make it writable first.`);
  const file = foldersOf(path).find((folder) => entryAt(resolve(root, folder))?.isDirectory() === false);
  if (file) throw new Refusal(`${file} is a file, so it cannot hold ${path}.`);
}
