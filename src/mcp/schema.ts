import type { JsonSchema } from "../core/model.ts";
import { printable } from "../core/printable.ts";
import { isObject } from "../permissions/entries.ts";

const types = ["string", "number", "integer", "boolean", "object", "array", "null"];
const limits = { depth: 8, parts: 400, description: 300, bound: 1e9 };

/**
 * A server's JSON schema in the keywords that model servers can take. They drop references, refuse a schema with no
 * type, and can crash on a `pattern`, so references are written out and a pattern moves to the description.
 */
export function portableSchema(root: JsonSchema): JsonSchema {
  let parts = 0;

  function convert(given: unknown, depth: number): JsonSchema {
    const schema = flattened(given, root);
    const inner = (part: unknown) => convert(part, depth + 1);
    // Past the limits a value keeps its type and loses its details, which also ends a recursive schema.
    const goesOn = ++parts <= limits.parts && depth < limits.depth;
    const notes = noteOn(schema);
    const options = schema.anyOf ?? schema.oneOf;
    if (goesOn && depth > 0 && !schema.properties && Array.isArray(options) && options.length > 0) {
      return { ...notes, anyOf: options.map(inner) };
    }
    const values = "const" in schema ? [schema.const] : schema.enum;
    const declared = types.filter((type) => [schema.type].flat().includes(type));
    const type = depth === 0 ? ["object"] : declared.length > 0 ? declared : schema.properties ? ["object"] : types;
    const result: JsonSchema = { type: type.length === 1 ? type[0] : type, ...notes };
    if (Array.isArray(values) && values.length > 0) result.enum = values;
    for (const bound of ["minimum", "maximum"]) {
      const value = schema[bound];
      if (typeof value === "number" && Math.abs(value) < limits.bound) result[bound] = value;
    }
    if (goesOn && isObject(schema.items)) result.items = inner(schema.items);
    if (goesOn && isObject(schema.properties)) {
      const { properties, required } = schema;
      result.properties = Object.fromEntries(Object.entries(properties).map(([name, part]) => [name, inner(part)]));
      result.required = Object.keys(properties).filter((name) => Array.isArray(required) && required.includes(name));
    }
    return result;
  }

  return { properties: {}, required: [], ...convert(root, 0) };
}

/** With what it refers to, and the parts of an `allOf`, merged in. */
function flattened(given: unknown, root: JsonSchema): JsonSchema {
  if (!isObject(given)) return {};
  const parts = [...(Array.isArray(given.allOf) ? given.allOf : []), given].filter(isObject);
  const all = parts.flatMap((part) => [referredTo(part.$ref, root), part]);
  const properties = all.map((part) => part.properties).filter(isObject);
  return Object.assign({}, ...all, {
    properties: properties.length > 0 ? Object.assign({}, ...properties) : undefined,
    required: all.flatMap((part) => part.required),
  });
}

function referredTo(reference: unknown, root: JsonSchema): JsonSchema {
  if (typeof reference !== "string" || !reference.startsWith("#")) return {};
  const found = reference
    .split("/")
    .slice(1)
    .reduce<unknown>((part, key) => Object(part)[key.replaceAll("~1", "/").replaceAll("~0", "~")], root);
  return isObject(found) ? found : {};
}

function noteOn(schema: JsonSchema): { description?: string } {
  const facts = ["default", "format", "pattern"]
    .filter((keyword) => schema[keyword] != null)
    .map((keyword) => `(${keyword}: ${JSON.stringify(schema[keyword])})`);
  const own = typeof schema.description === "string" ? schema.description : "";
  const description = brief([own, ...facts].join(" "), limits.description);
  return description ? { description } : {};
}

/** A server's text on one line, cut to a length. */
export function brief(text: string, length: number): string {
  const line = printable(text.slice(0, length * 10))
    .replace(/\s+/g, " ")
    .trim();
  return line.length > length ? `${[...line].slice(0, length).join("")}…` : line;
}
