import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chunksOf } from "../../src/index/chunks.ts";
import { plainFinder } from "../../src/index/plain-finder.ts";
import { ProjectIndex } from "../../src/index/project-index.ts";
import { parseQuery } from "../../src/index/query.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { fillers } from "../support/embedding.ts";
import { makeProject } from "../support/project.ts";

const { signal } = new AbortController();
const parseDate = "export function parseDate(text) {\n  return new Date(text);\n}\n";
const files = {
  "src/dates.js": `${parseDate}\nexport function empty() {\n  return [];\n}\n`,
  "src/report.js":
    "export function report(rows) {\n  return rows.map((row) => parseDate(row.a) - parseDate(row.b));\n}\n",
  "src/dates.d.ts": "export declare function parseDate(text: string): Date;\n",
  "dist/dates.js": parseDate,
  "tests/dates.test.js": 'test("parseDate reads a day", () => {\n  parseDate("2020-01-01");\n});\n',
  "CHANGELOG.md": "# 1.1\n\nparseDate is faster. parseDate reads a date.\n",
  "shop/cart.py":
    'class Cart:\n    def total(self):\n        return sum(self.prices)\n\n    def add(self, item):\n        raise ValueError("out of stock")\n',
  "shop/invoice.py": "class Invoice:\n    def total(self):\n        return self.cart.total()\n",
  "billing/rates.go":
    "package billing\n\n// Waits longer after each failed attempt.\nfunc pause(n int) int {\n\treturn n * 750\n}\n\nfunc limit() int {\n\treturn 1\n}\n",
  "upload/rates.go": "package upload\n\nfunc limit() int {\n\treturn 2\n}\n",
  "README.md": "# Shop\n\nIntro.\n\n## Installing\n\nRun the installer.\n",
  "pyproject.toml": "[tool.lint]\nline-length = 80\nquiet = true\n",
  "schema.sql": `${"-- filler\n".repeat(70)}CREATE TABLE warehouse (shelf int);\n`,
  "docs/中文.md": "# 说明\n\n计算用户余额的方法\n",
  ".env": "ZEBRA_TOKEN=zebra\n",
  ".gitignore": "scratch/\n",
  "scratch/notes.py": "def zebra():\n    pass\n",
  "vendor.min.js": "function zebra(){}",
  "picture.png": Buffer.from("\0\0zebra\0"),
};

const plain = (project) => plainFinder(project, new Workspace(project)).find;
const indexed = (project) => {
  const index = new ProjectIndex(project, new Workspace(project));
  return (query, options) => index.search(query, options);
};

describe.each([
  ["without an index", plain, {}],
  ["without an index, in a project too large to read", plain, fillers(210)],
  ["with an index", indexed, {}],
])("%s", (_, finderOf, more) => {
  const project = makeProject({ ...files, ...more });
  symlinkSync(join(project.root, ".env"), join(project.root, "harmless.txt"));
  const finder = finderOf(project);
  const find = (query, within) => finder(query, { limit: 5, within, signal });

  test.each([
    ["parseDate should accept empty text", "src/dates.js", "parseDate"],
    ["where is a date parsed?", "src/dates.js", "parseDate"],
    ["round Cart.total to cents", "shop/cart.py", "Cart.total"],
    ["round the total in invoice.py", "shop/invoice.py", "Invoice.total"],
    ['why do I see "out of stock"?', "shop/cart.py", "Cart.add"],
    ["wait less after a failed attempt", "billing/rates.go", "pause"],
    ["change 750 to 500", "billing/rates.go", "pause"],
    ["raise the upload limit", "upload/rates.go", "limit"],
    ["the readme should say how to install with pip", "README.md", expect.stringContaining("Installing")],
    ["set the line length to 100", "pyproject.toml", "tool.lint.line-length"],
    ["余额", "docs/中文.md", "说明"],
  ])("%s", async (query, path, symbol) => {
    expect((await find(query))[0]).toMatchObject({ path, symbol });
  });

  test("only a name written like code counts as named", async () => {
    const hits = await find("parseDate should accept empty text");
    expect(hits.filter(({ named }) => named).map(({ symbol }) => symbol)).not.toContain("empty");
    expect(hits[0].named).toBe(true);
  });

  test("tests come up when the request is about them", async () => {
    const placeOfTest = async (query) => (await find(query)).findIndex(({ path }) => path.startsWith("tests/"));
    expect(await placeOfTest("the test that reads a day")).toBe(0);
    expect(await placeOfTest("parseDate")).not.toBe(0);
  });

  test("a file with no definitions is found by its lines", async () => {
    expect((await find("warehouse shelf"))[0]).toMatchObject({ path: "schema.sql", startLine: 61, endLine: 71 });
  });

  test("keeps within the given folder", async () => {
    expect((await find("limit", ["billing"])).map(({ path }) => path)).toEqual(["billing/rates.go"]);
  });

  test("never finds secrets, links to them, or ignored, minified or binary files", async () => {
    expect(await find("zebra in .env or harmless.txt")).toEqual([]);
  });

  test.each(["", "the", "it's \"' OR 1=1 -- \\ ([", "$& ".repeat(5000)])("survives the query %#", async (query) => {
    await expect(find(query)).resolves.toBeInstanceOf(Array);
  });
});

test.each([
  ["fix `median` and mean() in stats.py", ["median", "mean"]],
  ["Make MAX_SIZE and fs::read_all agree", ["MAX_SIZE", "fs.read_all"]],
  ["Return early from the slugify function in src/text_tools/a.js", ["slugify"]],
  ["the list is empty, e.g. in JSON", []],
])("the names in: %s", (request, names) => {
  expect(parseQuery(request).names).toEqual(names);
});

test("every line with a word on it lies in some chunk", async () => {
  const line = fc.constantFrom(
    "",
    "import os",
    "def f():",
    "    return 1",
    "class A:",
    "    def g(self): pass",
    "# note",
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { maxLength: 80 }),
      fc.constantFrom("a.py", "a.md", "a.txt"),
      async (lines, path) => {
        const chunks = await chunksOf({ path, text: lines.join("\n") });
        const covered = (n) => chunks.some(({ startLine, endLine }) => startLine <= n && n <= endLine);
        expect(lines.filter((text, i) => text && !covered(i + 1))).toEqual([]);
      },
    ),
    { seed: 1 },
  );
});
