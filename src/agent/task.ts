import { speaksOf } from "../context/cues.ts";
import { intentOf } from "../context/intent.ts";
import { say } from "../context/prompts.ts";
import { dropFiller } from "../context/rulesets.ts";
import { messageOf, UsageError, unlessRefused } from "../core/errors.ts";
import type { Status, TaskResult } from "../core/result.ts";
import { aimedSteps } from "./aimed-plan.ts";
import { carryOut } from "./carry-out.ts";
import { sourcesOf } from "./citations.ts";
import { type Task, TaskStop } from "./context.ts";
import { evidenceFor } from "./evidence.ts";
import { actedOnServer } from "./execute.ts";
import { gatherFor } from "./gathering.ts";
import { numbered } from "./plan-text.ts";
import { planOf, propose } from "./planner.ts";
import { readyAnswer } from "./ready-answers.ts";
import { checkAndRepair } from "./repair.ts";
import { reportOf } from "./report.ts";
import { runOpen } from "./steps.ts";
import { typedCommand } from "./typed-command.ts";

/** `text` is the answer, the plan, or the reason for stopping. */
type Ending = { status: Status; text?: string };

/** One task, whole: gather, plan, approve, run, check, report. */
export async function runTask(task: Task, images?: string[]): Promise<TaskResult> {
  const ending = await work(task, images).catch((error: unknown): Ending => {
    if (task.signal.aborted) return { status: "interrupted" };
    if (error instanceof TaskStop) return { status: error.status, text: error.message };
    // Once files have changed, even a fault of set-up needs a report that says so.
    if (error instanceof UsageError && task.landed.length === 0) throw error;
    return { status: "failed", text: messageOf(error) };
  });
  return conclude(task, ending);
}

async function work(task: Task, images?: string[]): Promise<Ending> {
  const { request, options } = task;
  const intent = intentOf(request);
  const ready = await readyAnswer(task);
  if (ready) {
    task.emit({ type: "delta", kind: "prose", text: ready });
    return { status: "answered", text: ready };
  }
  const command = await typedCommand(task);
  const failure = command ? undefined : await task.checker.firstFailure(task);
  const aimed = command ? [command] : images ? undefined : await aimedSteps(task, failure);
  if (!aimed)
    await gatherFor(task, say(intent === "question" ? "question" : "task", { task: request }), { failure, images });

  if (options.plan === "none") {
    task.emit({ type: "phase", phase: "running" });
    const words = await runOpen(task, say("no_plan"), "working", intent === "change");
    if (intent !== "change" && (await task.workspace.changes()).length === 0) return answered(task, words);
    await checkAndRepair(task, []);
    return { status: "done" };
  }

  const steps = options.steps ?? aimed;
  const proposal = steps ? { steps } : await propose(task);
  if ("answer" in proposal) return answered(task, proposal.answer);
  if (options.plan === "only") {
    const plan = await planOf(task, proposal.steps);
    task.emit({ type: "plan", plan });
    return {
      status: "planned",
      text: [numbered(plan.steps), ...plan.checks.map(({ command }) => `Check: ${command}`)].join("\n"),
    };
  }
  // A command that fails has given its answer.
  await carryOut(task, proposal.steps, command ? 0 : undefined);
  return { status: "done" };
}

async function answered(task: Task, words: string): Promise<Ending> {
  if (!words.trim()) return { status: "failed", text: "The model gave no answer." };
  const sources = await sourcesOf(task, words);
  if (sources) task.emit({ type: "delta", kind: "prose", text: `\n\n${sources}` });
  return { status: "answered", text: [dropFiller(words), sources].filter(Boolean).join("\n\n") };
}

async function conclude(task: Task, ending: Ending): Promise<TaskResult> {
  const { workspace, checker, deeds, idleSteps } = task;
  let changes = await workspace.changes();
  // Running the tests is no way to fix a bug, but it is a way to run the tests.
  const wantedCommands =
    speaksOf(task.request, "commands") || task.plan?.steps.every(({ action }) => action === "shell");
  const didNothing = ending.status === "done" && changes.length === 0 && !wantedCommands && !actedOnServer(task);
  const { status, text } = didNothing ? { status: "failed" as const, text: "The task asked for a change." } : ending;

  const mayUndo = status === "failed" && changes.length > 0 && !task.yes;
  const undone = mayUndo && (await task.approver.confirm("The task failed. Undo its changes?", task.signal)) === true;
  if (undone) {
    const kept = (await workspace.undoTask()).map(({ path }) => path);
    changes = changes.filter(({ path }) => kept.includes(path));
  }

  const evidence = status === "done" ? await evidenceFor(changes, checker.findings) : "nothing";
  const left = undone ? [] : await stillLeft(task);
  const facts = { status, reason: text, changes, findings: checker.findings, evidence, deeds, idleSteps, left, undone };
  return {
    status,
    verdict: status === "failed" ? "failed" : evidence === "test-of-change-passes" ? "checked" : "not-checked",
    evidence,
    changedFiles: changes.flatMap(({ path, from }) => (from ? [from, path] : [path])),
    text: status === "answered" || status === "planned" ? (text ?? "") : reportOf(facts, task.level.report),
    usage: task.dialogue.usage,
  };
}

/** The mentions of an old name that no later step has dealt with, on the lines where they now stand. */
async function stillLeft({ landed, workspace }: Task): Promise<{ path: string; line: number }[]> {
  const places = landed
    .flatMap(({ left = [] }) => left)
    .map(async ({ path, line, text }) => {
      const lines = (await unlessRefused(workspace.read(path)))?.text.split("\n") ?? [];
      return { path, line: lines[line - 1] === text ? line : lines.indexOf(text) + 1 };
    });
  return (await Promise.all(places)).filter(({ line }) => line > 0);
}
