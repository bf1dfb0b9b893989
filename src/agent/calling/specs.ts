import * as z from "zod";
import { readDefaults } from "../../config/defaults.ts";
import type { JsonSchema, ToolSpec } from "../../core/model.ts";
import type { Tool } from "../../core/tool.ts";

const texts = readDefaults<Record<string, { description: string; example: Record<string, unknown> }>>("tools");

export interface Parameters extends JsonSchema {
  properties: Record<string, JsonSchema>;
  required: string[];
}

export function parametersOf(tool: Tool): Parameters {
  const { properties = {}, required = [] } = z.toJSONSchema(tool.schema, { io: "input" }) as Partial<Parameters>;
  // Ollama drops every other keyword, so they would only be tokens on servers that keep them.
  const bare = Object.entries(properties).map(([name, { type, enum: values, items }]) => [
    name,
    { type, enum: values, items },
  ]);
  return { type: "object", properties: Object.fromEntries(bare), required };
}

export function specOf(tool: Tool): ToolSpec {
  return { name: tool.name, description: texts[tool.name]?.description ?? "", parameters: parametersOf(tool) };
}

export const exampleFor = (tool: Tool) => JSON.stringify(texts[tool.name]?.example ?? {});
export const namesOf = (tools: readonly Tool[]) => tools.map(({ name }) => name).join(", ");
