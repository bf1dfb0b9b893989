import type { JsonSchema } from "../../core/model.ts";

/** One form that a guided reply may take. */
export interface Shape {
  action: string;
  fields: Record<string, JsonSchema>;
  optional?: string[];
}

export const shape = (action: string, fields: Shape["fields"]): Shape => ({ action, fields });
export const text = (maxLength: number): JsonSchema => ({ type: "string", minLength: 1, maxLength });
export const oneOf = (values: string[]): JsonSchema => ({ enum: [...new Set(values)] });
export const anyPath = text(200);
export const anyName = text(80);
