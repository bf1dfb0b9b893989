import { isSecretPath } from "../../code/secrets.ts";
import type { FileChange } from "../../core/change.ts";
import type { FileState } from "../contents.ts";
import { textOf } from "../text.ts";
import { type Step, stepsByPath } from "./steps.ts";
import type { TaskLog } from "./task-log.ts";

/** What some steps of a task come to, one change for each file. The text of a secret file is left out. */
export function changesOf(log: TaskLog, steps: Step[] = log.record.steps): FileChange[] {
  const net = new Map<string, Step>();
  for (const [path, chain] of stepsByPath(steps)) {
    const before = chain[0]?.before ?? null;
    const after = chain.at(-1)?.after ?? null;
    if (before || after) net.set(path, { path, before, after, from: chain[0]?.from });
  }
  const origins = new Map<string, Step>();
  for (const { path, before, from = "" } of [...net.values()]) {
    const origin = net.get(from);
    if (!before && origin && !origin.after && net.delete(from)) origins.set(path, origin);
  }
  return [...net.values()].map(({ path, before, after }) => {
    const origin = origins.get(path);
    const secret = isSecretPath(path) || isSecretPath(origin?.path ?? "");
    const text = (state: FileState | null) => {
      const contents = secret ? undefined : log.kept(state);
      return (contents && textOf(contents.bytes)) ?? "";
    };
    if (origin) return { path, kind: "move", from: origin.path, before: text(origin.before), after: text(after) };
    return { path, kind: before ? (after ? "edit" : "delete") : "create", before: text(before), after: text(after) };
  });
}
