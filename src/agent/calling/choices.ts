import type { Part } from "../../context/gather.ts";
import { gitActionIn, intentOf } from "../../context/intent.ts";
import type { JsonSchema } from "../../core/model.ts";
import type { Tool } from "../../core/tool.ts";
import type { Task } from "../context.ts";
import { type Shape, text } from "./shapes.ts";
import { parametersOf } from "./specs.ts";
import { everyStep, fittingSteps, openStep } from "./step-choices.ts";

const stepTools = ["edit", "add", "write", "delete", "rename", "move", "plan"];
const webTools = ["web_search", "fetch_page"];
const lookingTools = ["read", "search", "past_tasks", ...webTools];
const mostSteps = { small: 4, other: 40 };

/** The schema of a guided reply, and the names of the actions in it. */
export function choicesFor(
  task: Task,
  tools: readonly Tool[],
  planning: boolean,
): { schema: JsonSchema; names: string } {
  const shapes = isChat(task) ? answering(task) : planning ? planningPicks(task, tools) : workingPicks(task, tools);
  const isQuestion = !task.plan && intentOf(task.request) === "question";
  const plans =
    planning && !isQuestion && !isChat(task)
      ? [{ type: "object", properties: { steps: stepsSchema(task) }, required: ["steps"] }]
      : [];
  return {
    schema: { anyOf: [...plans, ...shapes.map(schemaOf)] },
    names: [...new Set(shapes.map(({ action }) => action))].filter((name) => name !== "done").join(", "),
  };
}

/** A small model is held to what was gathered, until it has looked further or its first plan has been put aside. */
const isNarrowed = ({ model, looked, plan }: Task) => model.traits.small && !looked && !plan;

/** Offered a plan for "hello", a small model makes one. */
function isChat(task: Task): boolean {
  const { absent, parts } = task.gathered;
  const hasNoTarget = absent.length === 0 && parts.every(({ targets }) => targets.size === 0);
  return isNarrowed(task) && hasNoTarget && intentOf(task.request) === "unsure";
}

function stepsSchema(task: Task): JsonSchema {
  const anyOf = (shapes: Shape[]) => ({ anyOf: [...shapes, openStep].map(schemaOf) });
  const stepFor = (part: Part) =>
    part.verb === "git"
      ? schemaOf({ action: "open", fields: { what: { const: part.text } } })
      : anyOf(fittingSteps(task, part));
  // Left to itself, a small model drops half of a request, or pads its plan with steps that nobody asked for.
  if (isNarrowed(task)) return { type: "array", prefixItems: task.gathered.parts.map(stepFor) };
  const maxItems = task.model.traits.small ? mostSteps.small : mostSteps.other;
  return { type: "array", items: anyOf(everyStep(task)), minItems: 1, maxItems };
}

function planningPicks(task: Task, tools: readonly Tool[]): Shape[] {
  const { parts } = task.gathered;
  const hasEnough =
    isNarrowed(task) && parts.every(({ verb, targets }) => targets.size > 0 || verb === "add" || verb === "git");
  const looking = tools.filter(({ name }) => (hasEnough ? webTools : lookingTools).includes(name));
  const mayAsk = !hasEnough && !parts.some(({ sure }) => sure);
  return [
    ...looking.flatMap(toolShapes),
    ...answering(task),
    ...(mayAsk ? [{ action: "ask", fields: { question: text(200) } }] : []),
  ];
}

function workingPicks(task: Task, tools: readonly Tool[]): Shape[] {
  const git = task.model.traits.small ? gitActionIn(task.instruction ?? "") : undefined;
  if (git) return [{ action: `git ${git}`, fields: git === "commit" ? { message: text(72) } : {} }];
  const steps = isNarrowed(task) ? task.gathered.parts.flatMap((part) => fittingSteps(task, part)) : everyStep(task);
  return [
    ...steps.filter(({ action }) => action !== "shell"),
    ...tools.filter(({ name }) => !stepTools.includes(name)).flatMap(toolShapes),
    ...answering(task),
    { action: "done", fields: {} },
  ];
}

function answering({ plan, model, request }: Task): Shape[] {
  return plan || (model.traits.small && intentOf(request) === "change") ? [] : [{ action: "answer", fields: {} }];
}

/** A tool with actions of its own, such as git, is offered as "git status", "git commit" and so on. */
function toolShapes(tool: Tool): Shape[] {
  const { properties, required } = parametersOf(tool);
  const { action, ...fields } = properties;
  const optional = Object.keys(fields).filter((name) => !required.includes(name));
  const actions = Array.isArray(action?.enum) ? action.enum.map((own) => `${tool.name} ${own}`) : [tool.name];
  return actions.map((action) => ({ action, fields, optional }));
}

/** The keys are named so that they also sort in this order, as newer servers sort them. */
function schemaOf({ action, fields, optional = [] }: Shape): JsonSchema {
  const properties = { action: { const: action }, ...fields };
  return { type: "object", properties, required: Object.keys(properties).filter((name) => !optional.includes(name)) };
}
