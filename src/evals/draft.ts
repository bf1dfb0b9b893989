import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { stringify } from "smol-toml";
import { isSecretPath } from "../code/secrets.ts";
import type { FileChange } from "../core/change.ts";
import { UsageError } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { findSession, type SavedTask, savedTasks } from "../sessions/store.ts";
import { taskChanges } from "../workspace/journal/changes.ts";
import { readJournal, withJournalLock } from "../workspace/journal/journal.ts";
import type { TaskLog } from "../workspace/journal/task-log.ts";
import { listFiles } from "../workspace/listing.ts";
import { entryAt } from "../workspace/paths.ts";
import { ownTasksFolder } from "./sets.ts";
import { sumOf } from "./statistics.ts";
import { type Edit, fingerprint } from "./tasks.ts";

/** Each attempt copies the project three times. */
const limits = { files: 20_000, megabytes: 200 };

const advice = `# A draft runs only when --only names it. Make sure that \`reference\` is a right solution and that \`check\` fails
# without one, or that \`cites\` names the files that a right answer points to. Then remove \`draft\`.
`;

/** Turns the session's latest change or answer into a task file, beside a copy of the project as it was before. */
export async function draftTask(project: Project, session: string): Promise<{ id: string; file: string }> {
  const journal = await withJournalLock(project, () => readJournal(project));
  for (const saved of savedTasks(project, findSession(project, session))) {
    const result = saved.events.findLast((event) => event.type === "result");
    if (!result || (result.status !== "answered" && result.changedFiles.length === 0)) continue;
    const log = journal.find(({ folder }) => basename(folder).startsWith(`${result.taskId}-`));
    if (result.status !== "answered" && !log) {
      throw new UsageError("The undo journal no longer holds that task's changes. Choose a later session.");
    }
    const words = saved.task.toLowerCase().match(/[a-z0-9]{1,15}/g) ?? [];
    const id = [...words.slice(0, 4), fingerprint(result.taskId).slice(0, 4)].join("-");
    const folder = join(ownTasksFolder(project.home), id);
    const file = `${folder}.toml`;
    if (existsSync(file)) throw new UsageError(`That task has been drafted already, in ${file}.`);

    const { paths } = await listFiles(project);
    const since = journal.filter(({ record }) => record.time >= saved.time && record.state !== "undone");
    copyAsItWas(project.root, paths, [...since.filter((other) => other !== log), ...(log ? [log] : [])], folder);
    const scoring = log ? changeScoring(saved, log) : questionScoring(result.text, paths);
    const task = { id, draft: true, request: saved.task, ...scoring };
    writeFileSync(file, `${advice}${stringify({ version: 1, repository: { folder: id }, task: [task] })}\n`);
    return { id, file };
  }
  throw new UsageError("That session has no task that changed a file or gave an answer. See: freeai session list");
}

/** Takes the tasks in `logs` back, latest first, in a copy. Secret files are left out. */
function copyAsItWas(root: string, paths: string[], logs: TaskLog[], folder: string): void {
  const megabytes = sumOf(paths, (path) => entryAt(join(root, path))?.size ?? 0) / 2 ** 20;
  if (paths.length > limits.files || megabytes > limits.megabytes) {
    throw new UsageError(
      `The project has over ${limits.files} files or ${limits.megabytes} MB, too much to copy for each attempt. Write the task on a part of it.`,
    );
  }
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const path of paths.filter(belongs)) cpSync(join(root, path), join(folder, path));
  for (const log of logs) {
    for (const { path, before } of log.record.steps.toReversed().filter(({ path }) => belongs(path))) {
      const file = join(folder, path);
      const contents = log.kept(before);
      rmSync(file, { recursive: true, force: true });
      if (!contents || contents.link) continue;
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, contents.bytes, { mode: contents.mode });
    }
  }
}

const belongs = (path: string) => !isAbsolute(path) && !isSecretPath(path);

function changeScoring({ events }: SavedTask, log: TaskLog) {
  const checks = events.flatMap((event) => (event.type === "check-started" ? [event.check] : []));
  const check = checks.findLast(({ kind }) => kind === "test");
  const command = check && (check.cwd ? `cd ${JSON.stringify(check.cwd)} && ${check.command}` : check.command);
  const changes = taskChanges(log).filter(({ path, from = path }) => belongs(path) && belongs(from));
  if (changes.length === 0) throw new UsageError("That task changed only secret files or files outside the project.");
  return {
    kind: "other",
    ...(check?.required && { test: command }),
    check: { shell: command ?? "echo Replace this with a command that passes only when the task is solved && exit 1" },
    reference: changes.flatMap(editsOf),
  };
}

function editsOf({ kind, path, from, after }: FileChange): Edit[] {
  if (kind === "delete") return [{ path, delete: true }];
  return [...(from ? [{ path: from, moveTo: path }] : []), { path, write: after }];
}

function questionScoring(answer: string, paths: string[]) {
  const cited = paths.filter((path) => answer.includes(path));
  return { kind: "question", cites: cited.length > 0 ? cited : ["name/the/file"] };
}
