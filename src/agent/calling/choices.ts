import { isTestFile } from "../../code/language.ts";
import { type CuedAction, hintsAt, intentOf, speaksOf } from "../../context/intent.ts";
import type { JsonSchema } from "../../core/model.ts";
import type { Tool } from "../../core/tool.ts";
import type { Task } from "../context.ts";
import { parametersOf } from "./specs.ts";

type Fields = Record<string, JsonSchema>;
type Shape = { action: string; fields: Fields; optional?: string[] };

const text = (maxLength: number): JsonSchema => ({ type: "string", minLength: 1, maxLength });
const oneOf = (values: string[]): JsonSchema => ({ enum: [...new Set(values)] });
const anyPath = text(200);
const anyName = text(80);
const stepTools = ["edit", "add", "write", "delete", "rename", "move", "plan"];
const lookingTools = ["read", "search", "web_search", "fetch_page", "past_tasks"];

/** The schema of a guided reply, and the names of the actions in it. */
export function choicesFor(
  task: Task,
  tools: readonly Tool[],
  planning: boolean,
): { schema: JsonSchema; names: string } {
  const { small } = task.model.traits;
  const intent = task.plan ? "change" : intentOf(task.request);
  const steps = intent === "question" ? [] : stepShapes(task);
  const usable = tools.filter(({ name }) => (planning ? lookingTools.includes(name) : !stepTools.includes(name)));
  const hasEnough = small && planning && task.gathered.places.length > 0 && !task.looked;
  const picks = usable.filter(({ name }) => !hasEnough || /web|page/.test(name)).flatMap(toolShapes);
  if (!planning) picks.unshift(...steps.filter(({ action }) => action !== "shell"));
  if (!task.plan && (!small || intent !== "change")) picks.push({ action: "answer", fields: {} });
  if (planning && !task.gathered.sure && !hasEnough) picks.push({ action: "ask", fields: { question: text(200) } });
  if (!planning) picks.push({ action: "done", fields: {} });

  const items = { anyOf: [...steps, { action: "open", fields: { what: text(200) } }].map(schemaOf) };
  const plan = {
    type: "object",
    properties: { steps: { type: "array", items, minItems: 1, maxItems: small ? 4 : 40 } },
    required: ["steps"],
  };
  return {
    schema: { anyOf: [...(planning && steps.length > 0 ? [plan] : []), ...picks.map(schemaOf)] },
    names: [...new Set(picks.map(({ action }) => action))].filter((name) => name !== "done").join(", "),
  };
}

/**
 * Steps on the real paths and symbols that the model has been shown. A small model gets only these, and only the
 * kinds that the request hints at, until it has looked further; its way out is an open step.
 */
function stepShapes(task: Task): Shape[] {
  const { request, gathered } = task;
  const narrow = task.model.traits.small && !task.looked;
  const offers = (action: CuedAction) => !narrow || hintsAt(request, action);
  const what = text(narrow ? 120 : 300);
  const targets = [...gathered.targets].filter(
    ([path]) => !narrow || !isTestFile(path) || speaksOf(request, "writing_tests"),
  );
  const newNames = (request.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []).slice(0, 200);
  const newPath = narrow && gathered.absent.length > 0 ? oneOf(gathered.absent) : anyPath;

  const shapes: Shape[] = [];
  const offer = (action: string, fields: Fields) => shapes.push({ action, fields });
  const offerOn = (path: JsonSchema, symbol: JsonSchema | undefined, isWholeTarget: boolean) => {
    if (symbol) offer("edit", { path, symbol, what });
    if (!symbol || !narrow) offer("edit", { path, what });
    if (offers("add")) offer("add", { path, symbol: anyName, what });
    if (symbol && offers("delete")) offer("delete", { path, symbol });
    if (symbol && offers("rename")) offer("rename", { path, symbol, to: narrow ? oneOf(newNames) : anyName });
    if (isWholeTarget && offers("delete")) offer("delete", { path });
    if (isWholeTarget && offers("move")) offer("move", { path, to: newPath });
  };
  for (const [path, symbols] of targets) {
    offerOn({ const: path }, symbols.length > 0 ? oneOf(symbols) : undefined, gathered.named.includes(path));
  }
  if (!narrow) offerOn(anyPath, anyName, true);
  if (targets.length === 0 || gathered.absent.length > 0 || offers("write")) offer("write", { path: newPath, what });
  if (offers("shell")) offer("shell", { command: text(500) });
  return shapes;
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
