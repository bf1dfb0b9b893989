import { isSecretPath } from "../../code/secrets.ts";
import type { FileChange } from "../../core/change.ts";
import type { Contents, FileState } from "../contents.ts";
import { textOf } from "../text.ts";
import { stepsByPath } from "./steps.ts";
import type { TaskLog } from "./task-log.ts";

interface Net<Version> {
  path: string;
  before: Version | null;
  after: Version | null;
  from?: string;
}

/** What a task comes to, one change for each file. */
export function taskChanges(log: TaskLog): FileChange[] {
  const net = [...stepsByPath(log.record.steps)].map(([path, chain]) => ({
    path,
    before: chain[0]?.before ?? null,
    after: chain.at(-1)?.after ?? null,
    from: chain[0]?.from,
  }));
  return changesOf(net, (state) => log.kept(state));
}

/** Versions of files as changes of text. The text of a secret file is left out. */
export function changesOf<Version extends FileState>(
  files: Net<Version>[],
  load: (version: Version) => Contents | null | undefined,
): FileChange[] {
  const net = new Map(files.filter(({ before, after }) => before || after).map((file) => [file.path, file]));
  const origins = new Map<string, Net<Version>>();
  for (const { path, before, from = "" } of files) {
    const origin = net.get(from);
    if (!before && origin && !origin.after && net.delete(from)) origins.set(path, origin);
  }
  return [...net.values()].map(({ path, before, after }) => {
    const origin = origins.get(path);
    const secret = isSecretPath(path) || isSecretPath(origin?.path ?? "");
    const text = (version: Version | null) => {
      const contents = version && !secret && load(version);
      return contents ? (textOf(contents.bytes) ?? "") : "";
    };
    if (origin) return { path, kind: "move", from: origin.path, before: text(origin.before), after: text(after) };
    return { path, kind: before ? (after ? "edit" : "delete") : "create", before: text(before), after: text(after) };
  });
}
