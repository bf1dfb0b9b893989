import { readDefaults } from "../../config/defaults.ts";
import type { Part } from "../../context/gather.ts";
import { branchingIn, gitActionIn, intentOf } from "../../context/intent.ts";
import type { JsonSchema } from "../../core/model.ts";
import type { Tool } from "../../core/tool.ts";
import type { Task } from "../context.ts";
import { type Shape, text } from "./shapes.ts";
import { describeTool, parametersOf } from "./specs.ts";
import { everyStep, openStep } from "./step-choices.ts";

const stepTools = ["edit", "add", "write", "delete", "rename", "move", "plan"];
const webTools = ["web_search", "fetch_page"];
const lookingTools = ["read", "search", "past_tasks", ...webTools];
const mostSteps = { small: 4, other: 40 };

/** The schema of a guided reply, the names of the actions in it, and a `note` on those that the prefix does not describe. */
export function choicesFor(
  task: Task,
  tools: readonly Tool[],
  planning: boolean,
): { schema: JsonSchema; names: string; note?: string } {
  const held = serverPicks(task, tools, planning);
  const shapes =
    held ?? (isChat(task) ? answering(task) : planning ? planningPicks(task, tools) : workingPicks(task, tools));
  const isQuestion = !task.plan && intentOf(task.request) === "question";
  const plans =
    planning && !isQuestion && !isChat(task) && !held
      ? [{ type: "object", properties: { steps: stepsSchema(task, tools) }, required: ["steps"] }]
      : [];
  return {
    schema: { anyOf: [...plans, ...shapes.map(schemaOf)] },
    names: [...new Set(shapes.map(({ action }) => action))].filter((name) => name !== "done").join(", "),
    note: noteOn(
      task,
      tools.filter(({ name, foreign }) => foreign && shapes.some(({ action }) => action === name)),
    ),
  };
}

/** The servers' tools that a part of the request orders. */
export const askedFor = (task: Task, tools: readonly Tool[], parts = task.gathered.parts) =>
  tools.filter(({ foreign }) => parts.some(({ text, sure }) => foreign?.isAskedFor(text, sure)));

/** The servers' tools that a small model may call before it answers. It gets one call. */
export function consultable(task: Task, tools: readonly Tool[]): Tool[] {
  if (!isNarrowed(task)) return [];
  const asked = askedFor(task, tools);
  return asked.length > 0 || task.gathered.parts.some(({ sure }) => sure)
    ? asked
    : tools.filter(({ foreign }) => foreign);
}

/** Where the request is for a server, a small model is offered nothing else to wander into. */
function serverPicks(task: Task, tools: readonly Tool[], planning: boolean): Shape[] | undefined {
  const { plan, instruction = "", gathered, deeds } = task;
  if (!task.model.traits.small) return undefined;
  if (intentOf(task.request) !== "change" && !plan) {
    const picks = consultable(task, tools).flatMap(toolShapes);
    if (askedFor(task, tools).length > 0) return picks.length > 0 ? picks : answering(task);
    return picks.length > 0 && (intentOf(task.request) === "question" || isChat(task))
      ? [...picks, ...answering(task)]
      : undefined;
  }
  if (planning || (!plan && deeds.length > 0)) return undefined;
  const parts = gathered.parts.filter(({ text }) => !plan || instruction.includes(text.trim().replace(/\s+/g, " ")));
  const picks = askedFor(task, tools, parts).flatMap(toolShapes);
  return picks.length > 0 ? [...picks, ...(deeds.length > 0 ? [{ action: "done", fields: {} }] : [])] : undefined;
}

function noteOn({ model, plan, instruction, request }: Task, tools: Tool[]): string | undefined {
  if (tools.length === 0) return undefined;
  const { offer } = readDefaults<{ mcp: { offer: string } }>("extensions").mcp;
  // A small model follows the last words that it reads.
  return [offer, ...tools.map(describeTool), ...(model.traits.small ? [plan ? instruction : request] : [])].join("\n");
}

/** A small model is held to what was gathered, until it has looked further or its first plan has been put aside. */
const isNarrowed = ({ model, looked, plan }: Task) => model.traits.small && !looked && !plan;

/** Offered a plan for "hello", a small model makes one. */
function isChat(task: Task): boolean {
  const { absent, parts } = task.gathered;
  const hasNoTarget = absent.length === 0 && parts.every(({ targets }) => targets.size === 0);
  return isNarrowed(task) && hasNoTarget && intentOf(task.request) === "unsure";
}

function stepsSchema(task: Task, tools: readonly Tool[]): JsonSchema {
  const anyOf = (shapes: Shape[]) => ({ anyOf: [...shapes, openStep].map(schemaOf) });
  const stepFor = (part: Part) => {
    const what = { const: part.text };
    if (part.verb === "git" || askedFor(task, tools, [part]).length > 0)
      return schemaOf({ action: "open", fields: { what } });
    if (part.verb === "shell") return schemaOf({ action: "shell", fields: { command: text(200) } });
    const path = part.verb === "add" && task.gathered.absent.find((path) => part.text.includes(path));
    return anyOf(path ? [{ action: "write", fields: { path: { const: path }, what } }] : everyStep(task));
  };
  // Left to itself, a small model drops half of a request, or pads its plan with steps that nobody asked for.
  const { parts } = task.gathered;
  if (isNarrowed(task) && (parts.length > 1 || parts[0]?.verb === "shell" || askedFor(task, tools).length > 0))
    return { type: "array", prefixItems: parts.map(stepFor) };
  const maxItems = task.model.traits.small ? mostSteps.small : mostSteps.other;
  return { type: "array", items: anyOf(everyStep(task)), minItems: 1, maxItems };
}

function planningPicks(task: Task, tools: readonly Tool[]): Shape[] {
  const { parts } = task.gathered;
  const hasEnough =
    isNarrowed(task) && parts.every(({ verb, targets }) => targets.size > 0 || verb === "add" || verb === "git");
  const looking = tools.filter(({ name, foreign }) =>
    foreign ? !isNarrowed(task) : (hasEnough ? webTools : lookingTools).includes(name),
  );
  const mayAsk = !hasEnough && !parts.some(({ sure }) => sure);
  return [
    ...looking.flatMap(toolShapes),
    ...answering(task),
    ...(mayAsk ? [{ action: "ask", fields: { question: text(200) } }] : []),
  ];
}

function workingPicks(task: Task, tools: readonly Tool[]): Shape[] {
  const git = task.model.traits.small ? gitActionIn(task.instruction ?? "") : undefined;
  const branching = git && branchingIn(task.instruction ?? "");
  if (branching) return [{ action: `git ${git}`, fields: { branch: { const: branching.name } } }];
  if (git) return [{ action: `git ${git}`, fields: git === "commit" ? { message: text(72) } : {} }];
  return [
    ...everyStep(task).filter(({ action }) => action !== "shell"),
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
  // Its arguments may have any name, `action` among them, so they are kept apart.
  if (tool.foreign) return [{ action: tool.name, fields: { arguments: tool.foreign.parameters } }];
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
