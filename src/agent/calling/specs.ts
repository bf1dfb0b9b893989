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
  if (tool.foreign) return tool.foreign.parameters as Parameters;
  const { properties = {}, required = [] } = z.toJSONSchema(tool.schema, { io: "input" }) as Partial<Parameters>;
  // Ollama drops every other keyword, so they would only be tokens on servers that keep them.
  const bare = Object.entries(properties).map(([name, { type, enum: values, items }]) => [
    name,
    { type, enum: values, items },
  ]);
  return { type: "object", properties: Object.fromEntries(bare), required };
}

export function specOf(tool: Tool): ToolSpec {
  const { description = "" } = tool.foreign ?? texts[tool.name] ?? {};
  return { name: tool.name, description, parameters: parametersOf(tool) };
}

/** A tool in words, for guided calling: the model never sees the schema that holds its reply. */
export function describeTool(tool: Tool): string {
  const { properties, required } = parametersOf(tool);
  const fields = Object.entries(properties).map(([name, { description, ...schema }]) => {
    const isPlain = Object.keys(schema).length === 1 && typeof schema.type === "string";
    const form = `${isPlain ? schema.type : JSON.stringify(schema)}${required.includes(name) ? "" : ", optional"}`;
    return `- ${name} (${form})${description ? `: ${description}` : ""}`;
  });
  return [`${tool.name}: ${specOf(tool).description}`, ...fields].join("\n");
}

export const exampleFor = (tool: Tool) =>
  tool.foreign ? describeTool(tool) : JSON.stringify(texts[tool.name]?.example ?? {});
export const namesOf = (tools: readonly Tool[]) => tools.map(({ name }) => name).join(", ");
