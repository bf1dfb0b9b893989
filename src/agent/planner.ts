import { speaksOf } from "../context/cues.ts";
import { gitActionIn, intentOf } from "../context/intent.ts";
import { problem, say } from "../context/prompts.ts";
import { Refusal, unlessRefused } from "../core/errors.ts";
import type { ToolCall } from "../core/message.ts";
import type { Plan, Step } from "../core/plan.ts";
import { classify } from "../shell/classify.ts";
import { planTool } from "../tools/plan.ts";
import { argumentsFor, isNameOf } from "./calling/arguments.ts";
import type { Task } from "./context.ts";
import type { Outcome } from "./execute.ts";
import { runLoop } from "./loop.ts";
import { filesOf, resolveSteps } from "./plan-targets.ts";
import { parseSteps, stepsIn } from "./plan-text.ts";

export type Proposal = { steps: Step[] } | { answer: string };

/** Has the model plan the task, or answer it. It may look around first, and can change nothing. */
export async function propose(task: Task): Promise<Proposal> {
  const intent = task.plan ? "change" : intentOf(task.request);
  task.emit({ type: "phase", phase: intent === "question" ? "answering" : "planning" });
  let steps: Step[] | undefined;

  const isPlan = ({ name }: ToolCall) => isNameOf(planTool, name);

  async function takePlan(args: Record<string, unknown>): Promise<Outcome> {
    try {
      const lines = planTool.schema.parse(argumentsFor(planTool, args)).steps;
      steps = await stepsFrom(task, lines);
      return { ok: true, output: say("plan_taken"), summary: "Planned" };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ok: false, output: error.message, summary: error.message, stoppedBy: "fault" };
    }
  }

  const answer = await runLoop(task, {
    stage: "planning",
    intercept: (call) => (isPlan(call) ? takePlan(call.args) : undefined),
    isReachedBy: isPlan,
    async objection(words) {
      if (intent !== "change") return undefined;
      if (stepsIn(words).length > 0 && (await takePlan({ steps: stepsIn(words) })).ok) return undefined;
      const comment = words.trimEnd().endsWith("?") ? await task.approver.ask(words.trim(), task.signal) : undefined;
      return comment ? say("user_says", { comment }) : problem("no_plan");
    },
  });
  return steps ? { steps } : { answer };
}

export async function stepsFrom(task: Task, lines: string[]): Promise<Step[]> {
  const steps = parseSteps(lines, (path) => task.workspace.exists(task.workspace.resolve(path)));
  if (steps.length === 0) throw new Refusal("A plan needs at least one step, written in words.");
  return resolveSteps(task, steps);
}

/** Adds all that the user approves along with the steps: the files that they reach, the checks and the network. */
export async function planOf(task: Task, steps: Step[]): Promise<Plan> {
  const reached: string[] = [];
  const network: string[] = [];
  for (const step of steps) {
    reached.push(...((await unlessRefused(filesOf(task, step))) ?? []));
    if (step.action === "shell" && (await classify(step.command)).network) network.push(step.command);
  }
  const files = [...new Set(reached)];
  const isVague = steps.some((step) => step.action === "open" && !gitActionIn(step.what));
  const guessed = isVague ? task.gathered.parts.flatMap(({ targets }) => [...targets.keys()]) : [];
  // Should a command change files after all, their checks are found then.
  const edits = isVague || files.length > 0 || task.options.test !== undefined;
  const checks = edits ? await task.checker.choose(task, [...files, ...guessed]) : [];
  // Models like to end on the tests, which the checks run anyway, and with repairs.
  const last = steps.at(-1);
  const endsInTests =
    checks.length > 0 &&
    files.length > 0 &&
    last?.action === "shell" &&
    speaksOf(last.command.split(" ").slice(0, 3).join(" "), "tests") &&
    !/^(mkdir|touch|rm|cp|mv)\b/.test(last.command);
  return { steps: endsInTests && !network.includes(last.command) ? steps.slice(0, -1) : steps, files, checks, network };
}
