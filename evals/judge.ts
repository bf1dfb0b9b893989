import { cpSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import picomatch from "picomatch";
import { applyEdits } from "./edits.ts";
import { type Command, execute } from "./execute.ts";
import { environmentFor, git, layOut } from "./scratch.ts";
import type { Check, Task } from "./tasks.ts";

export interface Judgement {
  solved: boolean;
  log: string;
  diff: string;
}

const PYTHON_HELPERS = fileURLToPath(new URL("python", import.meta.url));
const LONG_FILE_LINES = 40;

/** Judges what is in `project`, and changes it: tests are put back and hidden files added. */
export async function judge(task: Task, project: string, scratch: string, timeoutSeconds = 120): Promise<Judgement> {
  // Laid out only now, so that nothing the agent did, to git or beside the project, can reach it.
  const original = await layOut(task, join(scratch, "original"));
  await git(original, "init");
  const files = (await git(original, "ls-files", "-z")).split("\0").filter(Boolean);
  await git(original, "--work-tree", project, "add", "--all");
  const diff = await git(original, "diff", "--cached", "--find-renames");

  const lost = files.filter((path) => isLost(task, path, original, project));
  if (lost.length > 0) return { solved: false, log: `Deleted or gutted: ${lost.join(", ")}\n`, diff };
  for (const path of files.filter((file) => isFixedTest(task, file))) {
    cpSync(join(original, path), join(project, path));
  }

  const env = environmentFor(project);
  env.ORIGINAL = original;
  env.PYTHONPATH += delimiter + PYTHON_HELPERS;
  let log = "";
  for (const check of [task.check, task.repository.intact]) {
    applyEdits(
      project,
      Object.entries(check.files).map(([path, write]) => ({ path, write })),
    );
    for (const command of commandsOf(check)) {
      const run = await execute(command, { cwd: project, env, timeoutSeconds });
      const outcome = run.timedOut ? "timed out" : run.passed ? "passed" : "failed";
      log += `$ ${command.join(" ")}\n${run.stdout}${run.stderr}[${outcome}]\n\n`;
      if (!run.passed) return { solved: false, log, diff };
    }
  }
  return { solved: true, log, diff };
}

function commandsOf({ shell, python, node }: Check): Command[] {
  const commands: Command[] = [];
  if (shell) commands.push(["sh", "-ec", shell]);
  if (python) commands.push(["python3", "-c", python]);
  if (node) commands.push(["node", "-e", node]);
  return commands;
}

/** No test notices a deleted licence, or a README replaced by a fragment of itself. */
function isLost(task: Task, path: string, original: string, project: string): boolean {
  if (task.reference.some((edit) => edit.path === path && ("delete" in edit || "moveTo" in edit))) {
    return false;
  }
  if (!existsSync(join(project, path))) return true;
  const lines = (folder: string) => readFileSync(join(folder, path), "utf8").split("\n").length;
  return lines(original) >= LONG_FILE_LINES && lines(project) < lines(original) / 2;
}

/** A test that the task gives no reason to change counts as it was, so weakening it gains nothing. */
function isFixedTest({ repository, reference }: Task, path: string): boolean {
  if (!repository.tests || reference.some((edit) => edit.path === path)) return false;
  return picomatch.isMatch(path, repository.tests);
}
