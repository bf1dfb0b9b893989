import { isTestFile } from "../code/language.ts";
import { maskSecrets } from "../code/secrets.ts";
import { speaksOf } from "../context/intent.ts";
import { problem } from "../context/prompts.ts";
import type { TextFile } from "../core/change.ts";
import type { Effect } from "../core/effect.ts";
import { Refusal } from "../core/errors.ts";
import type { ToolCall } from "../core/message.ts";
import type { Action, ToolResult } from "../core/tool.ts";
import { argumentsFor, toolNamed } from "./calling/arguments.ts";
import { scopeOf, type Task, TaskStop } from "./context.ts";

export type Stage = "planning" | "working" | "repairing";

export interface Outcome extends ToolResult {
  /** The call was never run: it was at `fault`, the `rules` forbid it, or the `user` said no. */
  stoppedBy?: "fault" | "rules" | "user";
  /** It did more than look. */
  acted?: boolean;
}

class NotPermitted extends Refusal {
  constructor(
    readonly by: "rules" | "user",
    reason: string,
  ) {
    super(reason);
  }
}

export async function prepare(task: Task, call: ToolCall): Promise<Action> {
  const tool = toolNamed(call.name, task.dialogue.caller.tools);
  return tool.prepare(argumentsFor(tool, call.args));
}

/** The one way in which a call becomes a deed: validate, declare effects, permit, run. */
export async function execute(task: Task, call: ToolCall, stage: Stage): Promise<Outcome> {
  task.emit({ type: "tool-started", call });
  const outcome = await attempt(task, call, stage).catch((error: unknown): Outcome => {
    if (!(error instanceof Refusal)) throw error;
    const stoppedBy = error instanceof NotPermitted ? error.by : "fault";
    return { ok: false, output: error.message, summary: error.message.split("\n")[0] ?? "", stoppedBy };
  });
  task.emit({ type: "tool-finished", name: call.name, ok: outcome.ok, summary: maskSecrets(outcome.summary) });
  if (outcome.revert) task.landed.push(outcome);
  else if (outcome.acted && outcome.ok)
    task.deeds.push(maskSecrets(`${call.args.command ?? call.name}: ${outcome.summary}`));
  if (outcome.places) {
    task.looked = [...(task.looked ?? []), ...outcome.places];
    return outcome;
  }
  if (outcome.ok && !outcome.acted) task.looked ??= [];
  const maxTokens = Math.min(task.level.outputTokens, task.budget.read);
  return { ...outcome, output: task.outputs.shorten(maskSecrets(outcome.output), maxTokens) };
}

async function attempt(task: Task, call: ToolCall, stage: Stage): Promise<Outcome> {
  const action = await prepare(task, call);
  const writes = action.effects.flatMap((effect) => (effect.kind === "write" ? [effect.change] : []));
  if (stage === "planning" && writes.length > 0) throw new NotPermitted("rules", problem("planning_only"));
  const mayChangeTests = stage === "working" && (!task.plan || speaksOf(task.instruction ?? "", "tests"));
  // Only the call's own target counts: a rename may reach tests.
  const [target] = writes;
  if (
    target &&
    target.kind !== "create" &&
    isTestFile(target.path) &&
    !mayChangeTests &&
    !(await isOurs(task, target.path))
  ) {
    throw new Refusal(problem("test_untouchable", { path: target.path }));
  }

  if (writes.length > 0)
    await task.checker.takeBaseline(
      task,
      writes.map(({ path }) => path),
    );
  await permit(task, action.effects, stage);
  let result = await action.run(task.signal);
  if (
    result.wider &&
    (await task.gate.permit(result.wider.effects, scopeOf(task, stage === "planning"), task.signal)).outcome ===
      "allowed"
  ) {
    result = await result.wider.run(task.signal);
  }
  return { ...result, acted: action.effects.some(({ kind }) => kind !== "read" && kind !== "web") };
}

async function isOurs({ plan, workspace }: Task, path: string): Promise<boolean> {
  const isPlanned = plan?.steps.some((step) => "path" in step && [step.path, "to" in step && step.to].includes(path));
  return isPlanned || (await workspace.changes()).some((change) => change.path === path);
}

async function permit(task: Task, effects: Effect[], stage: Stage): Promise<void> {
  const answer = await task.gate.permit(effects, scopeOf(task, stage === "planning"), task.signal);
  task.signal.throwIfAborted();
  if (answer.outcome === "allowed") return;
  if (answer.outcome === "unanswered") throw new TaskStop("needs-approval", answer.reason);
  throw new NotPermitted(answer.outcome === "refused" ? "user" : "rules", answer.reason);
}

/** Reads a file in order to show it to the model, under the same permission as the `read` tool. */
export async function readPermitted(task: Task, path: string): Promise<TextFile> {
  await permit(task, [{ kind: "read", path }], "working");
  const file = await task.workspace.read(path);
  task.workspace.markSeen(file);
  return file;
}
