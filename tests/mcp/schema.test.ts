import fc from "fast-check";
import { expect, test } from "vitest";
import { serversIn } from "../../src/mcp/config.ts";
import { portableSchema } from "../../src/mcp/schema.ts";

test("references are written out, and what a model server cannot take moves to the description", () => {
  const schema = portableSchema({
    $defs: { Size: { type: "string", enum: ["s", "m"] } },
    properties: {
      size: { allOf: [{ $ref: "#/$defs/Size" }], description: "How big", default: "s" },
      id: { oneOf: [{ type: "string", pattern: "^(?:a)$" }, { type: "null" }] },
    },
    required: ["size", "absent"],
  });
  expect(schema).toEqual({
    type: "object",
    properties: {
      size: { type: "string", enum: ["s", "m"], description: 'How big (default: "s")' },
      id: { anyOf: [{ type: "string", description: '(pattern: "^(?:a)$")' }, { type: "null" }] },
    },
    required: ["size"],
  });
});

test("a schema that refers to itself stays small", () => {
  const properties = Object.fromEntries([..."abcdefghij"].map((name) => [name, { $ref: "#" }]));
  expect(JSON.stringify(portableSchema({ type: "object", properties })).length).toBeLessThan(30_000);
});

const jsonWith = (...keys) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.constantFrom("#", "#/items", "string", "http://localhost/"),
      fc.array(tie("value"), { maxLength: 2 }),
      tie("object"),
    ),
    object: fc.dictionary(fc.constantFrom(...keys), tie("value"), { maxKeys: 4 }),
  })).object;

test("every part of any schema comes out with a type or a choice", () => {
  const isTyped = (part) =>
    (part.type ?? part.anyOf) &&
    [...Object.values(part.properties ?? {}), ...(part.anyOf ?? []), ...[part.items ?? []].flat()].every(isTyped);
  const schemas = jsonWith("type", "properties", "items", "anyOf", "allOf", "$ref", "required", "enum", "description");
  fc.assert(
    fc.property(schemas, (schema) => Boolean(isTyped(portableSchema(schema)))),
    { seed: 1, numRuns: 500 },
  );
});

test("any entry is either a server or a warning", () => {
  const isOne = (entry) => {
    const warnings = [];
    const sources = [{ origin: "user", file: "config.json", settings: { mcp_servers: { a: entry } } }];
    return serversIn(sources, { root: "/" }, (text) => warnings.push(text)).length + warnings.length === 1;
  };
  fc.assert(fc.property(jsonWith("command", "args", "env", "url", "headers", "timeout"), isOne), {
    seed: 1,
    numRuns: 500,
  });
});
