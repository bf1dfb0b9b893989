import { say } from "../context/prompts.ts";
import { Refusal } from "../core/errors.ts";
import type { Plan, Step } from "../core/plan.ts";
import { aimedSteps } from "./aimed-plan.ts";
import { type Task, TaskStop } from "./context.ts";
import { gatherFor } from "./gathering.ts";
import { numbered } from "./plan-text.ts";
import { planOf, propose, stepsFrom } from "./planner.ts";

/** Shows the plan until the user has approved it, as it is, edited or revised. */
export async function approve(task: Task, proposed: Step[]): Promise<Plan> {
  let steps = proposed;
  for (;;) {
    const plan = await planOf(task, steps);
    task.emit({ type: "plan", plan });
    const reply = task.yes ? ({ answer: "yes" } as const) : await task.approver.reviewPlan(plan, task.signal);
    task.signal.throwIfAborted();
    switch (reply.answer) {
      case "yes":
        task.emit({ type: "approved" });
        if (!task.yes) await task.checker.remember(task, plan.checks);
        return plan;
      case "no":
        throw new TaskStop("declined", "The plan was declined.");
      case "unanswered":
        throw new TaskStop("needs-approval", `This plan needs approval. Pass --yes to give it:\n${numbered(steps)}`);
      case "edit":
        steps = (await edited(task, reply.text)) ?? steps;
        break;
      case "revise": {
        task.request += `\n${reply.comment}`;
        // A comment that names another place leads there by itself, where a small model would invent a plan.
        const aimed = task.aims && !task.plan && !task.symptom ? await aimedSteps(task, undefined) : undefined;
        if (aimed && placesOf(aimed) !== placesOf(steps)) {
          steps = aimed;
          break;
        }
        await gatherFor(task, say("revise", { comment: reply.comment }));
        // The comment may undo part of the request, so the model is no longer held to a step for each part.
        task.looked = [];
        const proposal = await propose(task);
        if ("steps" in proposal) steps = proposal.steps;
      }
    }
  }
}

const placesOf = (steps: Step[]) => numbered(steps.map((step) => ("path" in step ? { ...step, what: "" } : step)));

async function edited(task: Task, text: string): Promise<Step[] | undefined> {
  try {
    const steps = await stepsFrom(task, [text]);
    task.conversation.tell(say("plan", { steps: numbered(steps) }));
    return steps;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    task.emit({ type: "notice", level: "warning", text: `The plan is unchanged. ${error.message}` });
    return undefined;
  }
}
