import { existsSync } from "node:fs";
import { join } from "node:path";
import { runConfined } from "./confined.ts";
import { applyEdits } from "./edits.ts";
import { judge } from "./judge.ts";
import { variablesFor, withScratch } from "./scratch.ts";
import type { Task } from "./tasks.ts";

/** Says what is wrong with a task, or nothing if its judge tells the reference from no work. */
export async function faultOf(task: Task, signal: AbortSignal): Promise<string | undefined> {
  const untouched = await trial(task, false, signal);
  if (untouched.absent) return `the project has no ${untouched.absent} to cite`;
  if (untouched.solved) return "the judge passes the untouched project";
  if (untouched.testPassed) return "the given test passes on the untouched project";
  const reference = await trial(task, true, signal);
  if (!reference.solved) return `the judge fails the reference\n${reference.log}`;
  if (reference.testPassed === false) return "the given test fails on the reference";
  return undefined;
}

function trial(task: Task, solve: boolean, signal: AbortSignal) {
  return withScratch(task, async (scratch) => {
    const cwd = scratch.project;
    if (solve) applyEdits(cwd, task.reference);
    const test = task.test && (await runConfined(scratch, { command: task.test, cwd, env: variablesFor(cwd) }, signal));
    return {
      ...(await judge(task, scratch, { answer: solve ? task.cites.join(" ") : "", signal })),
      testPassed: test ? test.code === 0 : undefined,
      absent: task.cites.find((path) => !existsSync(join(cwd, path))),
    };
  });
}
