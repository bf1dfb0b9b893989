import { posix } from "node:path";
import { refuseElision } from "../code/elision.ts";
import { completeGoFile } from "../code/go-imports.ts";
import { isSecretPath } from "../code/secrets.ts";
import { syntaxErrors } from "../code/syntax-errors.ts";
import type { FileChange, TextFile } from "../core/change.ts";
import { Refusal, unlessRefused } from "../core/errors.ts";
import type { Action } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readable } from "./holders.ts";

const mostMentions = 30;

/** The file that a tool is about to change, as the model last saw it. */
export async function openForEdit(workspace: Workspace, path: string): Promise<TextFile> {
  const real = await workspace.locate(path);
  return withoutQuotes(real, () => workspace.readForEdit(real));
}

/** The change to a file's new text, which comes from the model. */
export function editOf(
  workspace: Workspace,
  file: TextFile,
  rewrite: () => string | Promise<string>,
): Promise<FileChange> {
  return withoutQuotes(file.path, async () => vetted(workspace, "edit", file, await rewrite()));
}

export function creationOf(workspace: Workspace, path: string, content: string): Promise<FileChange> {
  return vetted(workspace, "create", { path, text: "" }, content);
}

/** A refusal quotes real lines, which the model may not be allowed to read. */
export async function withoutQuotes<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isGuarded = isSecretPath(path) || /^(\/|[a-z]:)/i.test(path);
    throw error instanceof Refusal && isGuarded ? new Refusal(`That does not fit ${path}. Read it first.`) : error;
  }
}

/** Refuses code from the model that changes nothing, leaves parts out, or stops the file from parsing. */
async function vetted(
  workspace: Workspace,
  kind: "create" | "edit",
  file: TextFile,
  text: string,
): Promise<FileChange> {
  const change = { path: file.path, kind, before: file.text, after: await completed(workspace, file, text) };
  if (kind === "edit" && change.after === change.before) throw new Refusal(`That leaves ${file.path} as it is.`);
  refuseElision(change.before, change.after);
  await refuseUnparsable([change]);
  return change;
}

export async function refuseUnparsable(changes: FileChange[]): Promise<void> {
  for (const { path, before, after } of changes) {
    const errors = (await syntaxErrors({ path, text: after })) ?? [];
    // Some valid code is beyond the parser, so only errors that the change brings count.
    const earlier = (errors.length > 0 && (await syntaxErrors({ path, text: before }))) || [];
    const error = errors.find(({ message }) => !earlier.some((old) => old.message === message)) ?? errors[0];
    if (!error || errors.length <= earlier.length) continue;
    const line = after.split("\n")[error.line - 1]?.trim().slice(0, 160);
    throw new Refusal(`Not written: ${path} would not parse (line ${error.line}, ${error.message}): ${line}`);
  }
}

/** A model's text for a file, with what Go will not build without: its package line and just the right imports. */
async function completed(workspace: Workspace, before: TextFile, text: string): Promise<string> {
  if (!before.path.endsWith(".go") || text === before.text) return text;
  const isNeighbour = (path: string) =>
    path.endsWith(".go") && path !== before.path && posix.dirname(path) === posix.dirname(before.path);
  return completeGoFile(before, text, async () => readable((await workspace.files()).filter(isNeighbour), workspace));
}

/** Changes that the program worked out itself, from files as they are now. */
export function changesTo(originals: TextFile[], edits: TextFile[]): FileChange[] {
  const before = new Map(originals.map(({ path, text }) => [path, text]));
  return edits
    .map(({ path, text }): FileChange => ({ path, kind: "edit", before: before.get(path) ?? "", after: text }))
    .filter((change) => change.before !== change.after);
}

export function writeAction(
  workspace: Workspace,
  changes: FileChange[],
  summary: string,
  mentions: { path: string; line: number }[] = [],
): Action {
  const shown = mentions.filter(({ path }) => !/\.map$|\.min\.\w+$/.test(path)).slice(0, mostMentions);
  const listed = shown.map(({ path, line }) => `${path}:${line}`).join(", ");
  return {
    effects: changes.map((change) => ({ kind: "write", change })),
    async run() {
      const { revert } = await workspace.apply(changes);
      const lineAt = async (path: string, line: number) =>
        (await unlessRefused(workspace.read(path)))?.text.split("\n")[line - 1];
      const left = await Promise.all(
        shown.map(async ({ path, line }) => ({ path, line, text: (await lineAt(path, line)) ?? "" })),
      );
      return {
        ok: true,
        output: listed ? `${summary}. Still mentioned at ${listed}.` : `${summary}.`,
        summary,
        left,
        revert,
      };
    },
  };
}
