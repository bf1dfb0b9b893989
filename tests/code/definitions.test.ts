import { describe, expect, it } from "vitest";
import { definitionsOf, findDefinition } from "../../src/code/definitions.ts";
import { isTestFile, languageOf } from "../../src/code/language.ts";
import { showDefinition, showOutline } from "../../src/code/show.ts";
import { syntaxErrors } from "../../src/code/syntax-errors.ts";
import { samples } from "./samples.ts";

const file = (path) => ({ path, text: samples[path] });
const symbolsOf = async (source) => (await definitionsOf(source)).map(({ symbol }) => symbol).join(", ");

describe("definitions", () => {
  it.each([
    ["stats.py", "__all__, LIMIT, mean, Cart, Cart.rate, Cart.add, Cart.total, Cart.size"],
    ["util.js", "a, K, K.m, o, o.p, o.q, K.z, module.exports"],
    ["a.ts", "Id, f, pick"],
    ["a.test.js", "s, s > a"],
    ["a.go", "A, B, F, C.M"],
    ["a.rs", "S, impl S, S.n, f, tests, tests.t"],
    ["A.java", "A, A.x, A.A, A.f, A.f@2"],
    ["a.c", "MAX, Point, Point.x, area"],
    ["a.cpp", "A, A.x, A.g, A.f"],
    ["A.cs", "A, A.P, A.F"],
    ["a.rb", "M, M.A, M.A.X, M.A.f, M.A.g"],
    ["a.php", "A, A.B, A.c, A.f"],
    ["a.sh", "NAME, greet"],
    ["README.md", "Title, Use, Sub, License"],
    ["a.rst", "Title, Use"],
    ["package.json", "name, version, scripts, scripts.build, scripts.test, dependencies"],
    ["ci.yml", "name, jobs, jobs.test, jobs.test.os, jobs.test.steps, env"],
    ["a.toml", "project, project.version, project.deps, tool.ruff, tool.ruff.x"],
    ["setup.cfg", "options, options.requires, options.zip"],
    ["a.css", ".a, @media print, @media print > .a"],
    ["a.html", "head, title, body, h1, #x, script, f"],
    ["a.vue", "template, script, default, methods, methods.a"],
  ])("are found in %s", async (path, symbols) => {
    expect(await symbolsOf(file(path))).toBe(symbols);
    expect((await syntaxErrors(file(path))) ?? []).toEqual([]);
  });

  it("are found inside a module wrapper and a factory, without their local variables", async () => {
    const text =
      "(function (root) {\n  var MAX = 1;\n  function make() {\n    var n = 0;\n    function next() {}\n  }\n})(this);\n";
    expect(await symbolsOf({ path: "a.js", text })).toBe("MAX, make, make.next");
  });

  it("take in the comment above, but not a licence", async () => {
    const [f, g] = await definitionsOf({
      path: "a.js",
      text: "// Copyright\nfunction f() {}\n// G.\nfunction g() {}\n",
    });
    expect([f.startLine, g.startLine, g.endLine]).toEqual([2, 3, 4]);
  });

  it("are none in an unknown kind of file", async () => {
    expect(await definitionsOf({ path: "a.xyz", text: "def f(): pass" })).toEqual([]);
  });
});

describe("naming a definition", () => {
  it.each(["Cart.total", "total", "total()", "Cart#total", "Cart::total", "`def total`"])(
    "forgives %s",
    async (symbol) => {
      expect((await findDefinition(file("stats.py"), symbol)).symbol).toBe("Cart.total");
    },
  );

  it("offers the nearest names, and does not guess between namesakes", async () => {
    await expect(findDefinition(file("stats.py"), "meen")).rejects.toThrow(/nearest are: mean,/);
    await expect(findDefinition(file("A.java"), "f")).rejects.toThrow("A.f, A.f@2");
  });
});

describe("showing", () => {
  const stats = file("stats.py");

  it("dedents a method and hides its long docstring", async () => {
    expect(await showDefinition(stats, await findDefinition(stats, "add"))).toBe("def add(self, x):\n    self.x = x");
  });

  it("outlines a class and a file", async () => {
    expect(await showOutline(stats, await findDefinition(stats, "Cart"))).toBe(
      "class Cart:\n  rate = 1\n  def add(self, x):\n  def total(self):\n  def size(self):",
    );
    expect(await showOutline(file("a.go"))).toBe("9: A = 1\n10: B = 2\n14: func F()\n18: func (c *C) M()");
  });
});

it.each([
  ["a.js", "let a;\nfunction f( {\n", 2],
  ["a.py", "def f():\n    a = 1\n      b = 2\n", 3],
  ["a.py", "def f():\n    a = 1\nreturn a\n", 3],
  ["a.py", "def f():\n", 1],
  ["a.json", '{\n"a": 1,\n}', 3],
  ["a.yml", "a: 1\na: 2\n", 2],
  ["a.toml", "a = 1\nb = \n", 2],
  ["a.vue", "<script>\nlet = = 1\n</script>", 2],
])("reports the line of a syntax error in %s", async (path, text, line) => {
  expect((await syntaxErrors({ path, text }))[0].line).toBe(line);
});

it("knows files by name, in any letter case", () => {
  expect(languageOf("docs/README.MD").kind).toBe("docs");
  expect(
    ["a.test.ts", "test_a.py", "a_test.go", "ATest.java", "tests/a.c", "latest.py", "contest/a.js"].map(isTestFile),
  ).toEqual([true, true, true, true, true, false, false]);
});

it("finds a YAML key that is repeated in one map", async () => {
  const text = "a:\n  b: 1\nb: 2\nc:\n  b: 3\n  b: 4\n";
  expect(await syntaxErrors({ path: "a.yml", text })).toEqual([{ line: 6, message: "repeated key" }]);
});

it.each([
  ["{{- if .Values.on }}\nimage: {{ .repo }}:{{ .tag }}\n{{- end }}\n", undefined],
  ["{% for a in b %}\n- {{ a }}\n{% endfor %}\n", undefined],
  ['name: "{{ .Version }}"\nname: again\n', 1],
])("a template is not judged as YAML: %j", async (text, faults) => {
  expect((await syntaxErrors({ path: "chart.yaml", text }))?.length).toBe(faults);
});
