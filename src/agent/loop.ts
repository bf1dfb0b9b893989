import type { Mark } from "../context/conversation.ts";
import { problem, say } from "../context/prompts.ts";
import { Refusal } from "../core/errors.ts";
import type { ToolCall } from "../core/message.ts";
import type { CodeStep, Move, Turn } from "./calling/caller.ts";
import { GaveUp, type Task, TaskStop } from "./context.ts";
import { execute, type Obstacle, type Outcome, obstacleOf, type Stage } from "./execute.ts";
import { Guard } from "./guard.ts";

export type Retry = Pick<Turn, "note" | "draw" | "fromSpares">;

export interface Goal {
  stage: Stage;
  step?: CodeStep;
  retry?: Retry;
  /** Does a call in the loop's place, as planning does with `plan`. */
  intercept?(call: ToolCall): Promise<Outcome> | undefined;
  /** Whether this call, having succeeded, reaches the goal with no further word from the model. */
  isReachedBy?(call: ToolCall): boolean;
  /** The model has stopped calling. Gives what to tell it, or nothing if it may stop. */
  objection(words: string, outcomes: readonly Outcome[]): Promise<string | undefined> | string | undefined;
  /** A turn that began at `start` came to nothing, and another is about to. */
  onSetback?(setback: Setback, start: Mark): void;
}

export interface Setback {
  by: Obstacle;
  reason: string;
}

/** The one loop: the model picks a tool, freeai runs it and feeds the result back. Resolves to the model's last words. */
export async function runLoop(task: Task, goal: Goal): Promise<string> {
  const { conversation, dialogue } = task;
  const { stage, step, retry } = goal;
  const outcomes: Outcome[] = [];
  // A retry is one of several already, and so is a step that a failing test will judge.
  let guard = new Guard(task.model.traits, retry || (step && task.symptom) ? 1 : undefined);
  let draw = retry?.draw ?? 0;

  for (;;) {
    const start = conversation.mark();
    const move = await dialogue.caller
      .next(task, { ...retry, planning: stage === "planning", step, draw })
      .catch(asProblem);
    let setback: Setback | undefined;

    if (move.kind === "calls") {
      let reached = false;
      for (const call of move.calls) {
        const outcome = await (goal.intercept?.(call) ?? execute(task, call, stage));
        const output = guard.isRepeat(call, outcome) ? problem("repeated") : outcome.output;
        reached ||= outcome.ok && (goal.isReachedBy?.(call) ?? false);
        const message = dialogue.caller.resultMessage(call, output, reached);
        if (message) conversation.add(message, say("dropped"));
        outcomes.push(outcome);
        if (outcome.stoppedBy) setback = { by: outcome.stoppedBy, reason: outcome.summary };
      }
      if (reached && !setback) return "";
    } else {
      const reason = move.kind === "problem" ? move.text : await goal.objection(move.text, outcomes);
      if (reason === undefined) return move.text;
      conversation.tell(reason);
      setback = { by: (move.kind === "problem" && move.by) || "fault", reason };
    }

    const reason = guard.reasonToStop(setback?.reason);
    if (reason && move.kind !== "calls" && dialogue.fallBack()) guard = new Guard(task.model.traits);
    else if (reason) throw setback?.by === "no" ? new TaskStop("declined", reason) : new GaveUp(reason);
    if (setback) {
      goal.onSetback?.(setback, start);
      draw++;
    }
  }
}

function asProblem(error: unknown): Move {
  if (error instanceof Refusal) return { kind: "problem", text: error.message, by: obstacleOf(error) };
  throw error;
}
