import { expect, test } from "vitest";
import { plainFinder } from "../../src/index/plain-finder.ts";
import { searchTool } from "../../src/tools/search.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { makeProject } from "../support/project.ts";

const body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
const project = makeProject({
  "src/retry.js": "// Waits longer after each failure.\nfunction backoff(n) {\n  return delays[n];\n}\n",
  "tests/many.js": "backoff(1);\n".repeat(100),
  "notes.txt": `-----BEGIN PRIVATE KEY-----\n${body}\n-----END PRIVATE KEY-----\n`,
  ".env": "MARK=giraffe\n",
});
const workspace = new Workspace(project);
const outputs = new Map([
  ["c1", "ok\nError: no disk\nok"],
  ["c2", `${"a".repeat(60)}!`],
]);
const tool = searchTool(project, workspace, plainFinder(project, workspace), outputs);
const search = async (query, path) =>
  (await (await tool.prepare({ query, path })).run(new AbortController().signal)).output;

test.each([
  ["delays[n]", "src/retry.js:3: return delays[n];"],
  ["function \\w+\\(", "src/retry.js:2: function backoff(n) {"],
  ["RETURN DELAYS", "src/retry.js:3:"],
  ["how long does it wait on failures", "src/retry.js:1-4 backoff"],
  ["(unclosed[", "Nothing found"],
])("finds %s", async (query, expected) => {
  expect(await search(query)).toContain(expected);
});

test("many matches are cut, with source first", async () => {
  const output = await search("backoff");
  expect(output).toMatch(/^src\/retry\.js:2:/);
  expect(output).toContain("30 of 101 lines");
});

test("keeps to a folder, a file or a stored output", async () => {
  expect(await search("backoff", "src")).not.toContain("tests/");
  expect(await search("delays", "retry.js")).toBe("src/retry.js:3: return delays[n];");
  expect(await search("error", "c1")).toBe("c1:2: Error: no disk");
});

test("a pattern that never ends is refused", async () => {
  await expect(search("^(a+)+$", "c2")).rejects.toThrow("takes too long");
});

test("secrets stay out, and searching one is declared as reading it", async () => {
  expect(await search("MARK")).not.toContain("giraffe");
  expect(await search("MIIE")).not.toContain(body);
  expect((await tool.prepare({ query: "MARK", path: ".env" })).effects).toEqual([{ kind: "read", path: ".env" }]);
});
