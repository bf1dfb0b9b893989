import { problem, say } from "../context/prompts.ts";
import { Refusal } from "../core/errors.ts";
import type { ToolCall } from "../core/message.ts";
import type { CodeStep, Move } from "./calling/caller.ts";
import { type Task, TaskStop } from "./context.ts";
import { execute, type Outcome, type Stage } from "./execute.ts";
import { Guard } from "./guard.ts";

export interface Goal {
  stage: Stage;
  step?: CodeStep;
  /** For a second try at a step: why the first was thrown away, and how warm to start. */
  retry?: { note: string; draw: number };
  /** Does a call in the loop's place, as planning does with `plan`. */
  intercept?(call: ToolCall): Promise<Outcome> | undefined;
  /** Whether this call, having succeeded, reaches the goal with no further word from the model. */
  isReachedBy?(call: ToolCall): boolean;
  /** The model has stopped calling. Gives what to tell it, or nothing if it may stop. */
  objection(words: string, outcomes: readonly Outcome[]): Promise<string | undefined> | string | undefined;
}

/** The one loop: the model picks a tool, freeai runs it and feeds the result back. Resolves to the model's last words. */
export async function runLoop(task: Task, goal: Goal): Promise<string> {
  const { conversation, dialogue } = task;
  const outcomes: Outcome[] = [];
  let guard = new Guard(task.model.traits);
  let draw = goal.retry?.draw ?? 0;

  for (;;) {
    const before = conversation.mark();
    const move = await nextMove(task, goal, draw);
    let fault: string | undefined;

    if (move.kind === "calls") {
      let reached = false;
      for (const call of move.calls) {
        const outcome = await (goal.intercept?.(call) ?? execute(task, call, goal.stage));
        outcomes.push(outcome);
        const output = guard.isRepeat(call, outcome) ? problem("repeated") : outcome.output;
        if (outcome.stoppedBy) fault = outcome.output;
        reached ||= outcome.ok && (goal.isReachedBy?.(call) ?? false);
        conversation.add(dialogue.caller.resultMessage(call, output), say("dropped"));
      }
      if (reached && !fault) return "";
    } else {
      fault = move.kind === "problem" ? move.text : await goal.objection(move.text, outcomes);
      if (fault === undefined) return move.text;
      conversation.tell(fault);
    }

    const reason = guard.reasonToStop(fault);
    if (reason && move.kind !== "calls" && dialogue.fallBack()) guard = new Guard(task.model.traits);
    else if (reason) throw new TaskStop(outcomes.at(-1)?.stoppedBy === "user" ? "declined" : "failed", reason);
    if (fault === undefined) continue;
    draw++;
    // Told of its mistake, a small model repeats it. Drawn again from the cached prompt, it may not.
    const isOwnFault = move.kind === "problem" || outcomes.at(-1)?.stoppedBy === "fault";
    if (goal.step && isOwnFault && task.model.traits.small && !dialogue.caller.specs) conversation.rewind(before);
  }
}

async function nextMove(task: Task, { stage, step, retry }: Goal, draw: number): Promise<Move> {
  try {
    return await task.dialogue.caller.next(task, { planning: stage === "planning", step, note: retry?.note, draw });
  } catch (error) {
    if (error instanceof Refusal) return { kind: "problem", text: error.message };
    throw error;
  }
}
