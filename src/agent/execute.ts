import { isTestFile } from "../code/language.ts";
import { maskSecrets } from "../code/secrets.ts";
import { speaksOf } from "../context/cues.ts";
import { intentOf } from "../context/intent.ts";
import { problem } from "../context/prompts.ts";
import type { FileChange, TextFile } from "../core/change.ts";
import type { Effect } from "../core/effect.ts";
import { Refusal } from "../core/errors.ts";
import type { ToolCall } from "../core/message.ts";
import { isAtOrUnder } from "../core/paths.ts";
import type { Action, ToolResult } from "../core/tool.ts";
import { argumentsFor, isNameOf, toolNamed } from "./calling/arguments.ts";
import { askedFor } from "./calling/choices.ts";
import { scopeOf, type Task, TaskStop } from "./context.ts";

const mostPrinted = 8000;

export type Stage = "planning" | "working" | "repairing";

/** Why a call was not run: it was at `fault`, the `rules` forbid it, or the user said `no`, perhaps with a `comment`. */
export type Obstacle = "fault" | "rules" | "no" | "comment";

export interface Outcome extends ToolResult {
  stoppedBy?: Obstacle;
  /** It succeeded, and did more than look. */
  acted?: boolean;
}

class NotPermitted extends Refusal {
  constructor(
    readonly by: Obstacle,
    reason: string,
  ) {
    super(reason);
  }
}

export const obstacleOf = (refusal: Refusal): Obstacle => (refusal instanceof NotPermitted ? refusal.by : "fault");

export async function prepare(task: Task, call: ToolCall): Promise<Action> {
  const tool = toolNamed(call.name, task.dialogue.caller.tools);
  return tool.prepare(argumentsFor(tool, call.args));
}

/** The one way in which a call becomes a deed: validate, declare effects, permit, run. */
export async function execute(task: Task, call: ToolCall, stage: Stage): Promise<Outcome> {
  task.emit({ type: "tool-started", call });
  const outcome = await attempt(task, call, stage).catch((error: unknown): Outcome => {
    if (!(error instanceof Refusal)) throw error;
    const stoppedBy = obstacleOf(error);
    return { ok: false, output: error.message, summary: error.message.split("\n")[0] ?? "", stoppedBy };
  });
  const printed = outcome.printed ? maskSecrets(outcome.printed).slice(-mostPrinted) : undefined;
  task.emit({ type: "tool-finished", name: call.name, ok: outcome.ok, summary: maskSecrets(outcome.summary), printed });
  const server = serverTools(task).find((tool) => isNameOf(tool, call.name));
  const deed = server?.name ?? call.args.command ?? call.name;
  if (outcome.revert) task.landed.push(outcome);
  else if (outcome.acted) task.deeds.push(maskSecrets(`${deed}: ${outcome.summary}`));
  if (outcome.places) {
    task.looked = [...(task.looked ?? []), ...outcome.places];
    return outcome;
  }
  // A server's error, or the user's no, is also something to answer from.
  if ((outcome.ok && !outcome.acted) || (server && outcome.stoppedBy !== "fault")) task.looked ??= [];
  const maxTokens = Math.min(task.level.outputTokens, task.budget.read);
  return { ...outcome, output: task.outputs.shorten(maskSecrets(outcome.output), maxTokens) };
}

async function attempt(task: Task, call: ToolCall, stage: Stage): Promise<Outcome> {
  const action = await prepare(task, call);
  const writes = action.effects.flatMap((effect) => (effect.kind === "write" ? [effect.change] : []));
  if (writes.length > 0) await beforeWriting(task, writes, stage);
  const objection = await action.objection?.(task.signal);
  // Like the user's own comment, it may lead the model to another way.
  if (objection) throw new NotPermitted("comment", objection);
  await permit(task, action.effects, stage);
  let result = await action.run(task.signal);
  if (result.wider) {
    const answer = await task.gate.permit(result.wider.effects, scopeOf(task, stage === "planning"), task.signal);
    if (answer.outcome !== "allowed") return { ...result, summary: `${result.summary}. ${answer.reason}` };
    result = await result.wider.run(task.signal);
  }
  const onlyLooked = action.onlyReads || action.effects.every(({ kind }) => kind === "read" || kind === "web");
  // To look something up on a server is the whole of a step that asks for just that.
  const wasOrdered = stage === "working" && askedFor(task, serverTools(task)).some((tool) => isNameOf(tool, call.name));
  return { ...result, acted: result.ok && (!onlyLooked || wasOrdered) };
}

const serverTools = ({ dialogue }: Task) => dialogue.caller.tools.filter(({ foreign }) => foreign);

/** Such work leaves no diff behind. */
export const actedOnServer = (task: Task) =>
  serverTools(task).some(({ name }) => task.deeds.some((deed) => deed.startsWith(`${name}: `)));

async function beforeWriting(task: Task, writes: FileChange[], stage: Stage): Promise<void> {
  if (stage === "planning") throw new NotPermitted("rules", problem("planning_only"));
  const paths = writes.map(({ path }) => path);
  // The door would refuse too, but only after the user had been shown the diff.
  const objection = paths.map((path) => ruleAgainst(task, path)).find(Boolean);
  if (objection) throw new NotPermitted("rules", objection);
  // Only the call's own target counts: a rename may reach tests.
  const [target] = writes;
  if (
    target &&
    target.kind !== "create" &&
    isTestFile(target.path) &&
    !(await mayChangeTest(task, target.path, stage))
  ) {
    throw new Refusal(problem("test_untouchable", { path: target.path }));
  }
  await task.checker.takeBaseline(task, paths);
}

export function ruleAgainst(task: Task, path: string): string | undefined {
  const rule = task.forbids(path);
  return rule && problem("forbidden", { path, rule });
}

/** The cheapest way to make a test pass is to change it, so that takes the plan's word. */
async function mayChangeTest(
  { plan, instruction = "", workspace }: Task,
  path: string,
  stage: Stage,
): Promise<boolean> {
  if (stage === "working" && (!plan || speaksOf(instruction, "tests"))) return true;
  const isPlanned = plan?.steps.some(
    (step) => "path" in step && (isAtOrUnder(path, step.path) || ("to" in step && step.to === path)),
  );
  return isPlanned || (await workspace.changes()).some((change) => change.path === path && change.kind === "create");
}

async function permit(task: Task, effects: Effect[], stage: Stage): Promise<void> {
  const answering = intentOf(task.request) !== "change" && task.options.plan !== "only";
  const answer = await task.gate.permit(effects, { ...scopeOf(task, stage === "planning"), answering }, task.signal);
  task.signal.throwIfAborted();
  if (answer.outcome === "allowed") return;
  if (answer.outcome === "unanswered") throw new TaskStop("needs-approval", answer.reason);
  throw new NotPermitted(answer.outcome === "denied" ? "rules" : answer.comment ? "comment" : "no", answer.reason);
}

/** Reads a file in order to show it to the model, under the same permission as the `read` tool. */
export async function readPermitted(task: Task, path: string): Promise<TextFile> {
  await permit(task, [{ kind: "read", path }], "working");
  const file = await task.workspace.read(path);
  task.workspace.markSeen(file);
  return file;
}
