import fc from "fast-check";
import { expect, test } from "vitest";
import { replaceText } from "../../src/code/match.ts";

const replace = (text, old, fresh) => replaceText({ path: "a.py", text }, old, fresh);
const method = "class A:\n    def f(self):\n        x = 1\n        return x\n";
const withBody = (body) => `class A:\n    def f(self):\n${body}\n        return x\n`;

test.each([
  ["part of a line, literally", "a = 1;\n", "1", "$& $1 \\n", "a = $& $1 \\n;\n"],
  ["CRLF in the quote", "a\nb\nc", "a\r\nb", "A\r\nB", "A\nB\nc"],
  ["trailing space, which repeated lines keep", "a  \nb \nc\n", "a\nb", "a\nB", "a  \nB\nc\n"],
  ["a dropped blank line", "a\n\nb\n", "a\nb", "c", "c\n"],
  ["a line end that the new text lacks", "a\nb\n", "a\n", "A", "A\nb\n"],
  ["a final newline that the file lacks", "a\nb", "b\n", "B\n", "a\nB"],
  ["a fence", "a\nb\n", "```py\na\n```", "```py\nA\n```", "A\nb\n"],
  ["line numbers", "a\n  b\n", "1: a\n2:   b", "1: a\n2:   B", "a\n  B\n"],
  ["a removal", method, "x = 1", "", "class A:\n    def f(self):\n        return x\n"],
  ["new lines from the margin", method, "x = 1", "x = 1\ny = 2", withBody("        x = 1\n        y = 2")],
  ["new lines at their true depth", method, "x = 1", "x = 1\n        y = 2", withBody("        x = 1\n        y = 2")],
  ["new lines all at their true depth", method, "x = 1", "        x = 2", withBody("        x = 2")],
  ["a new block", method, "x = 1", "if y:\n    x = 1", withBody("        if y:\n            x = 1")],
  ["a body as deep as its line", "def f():\n    x\n", "x", "if y:\n    x", "def f():\n    if y:\n        x\n"],
  [
    "a quote from the first word",
    method,
    "x = 1\n        return x",
    "x = 2\n        return x",
    withBody("        x = 2"),
  ],
  ["a dedented quote", method, "def f(self):\n    x = 1", "def f(self):\n    x = 2", withBody("        x = 2")],
  [
    "another width of indentation",
    method,
    "def f(self):\n  x = 1",
    "def f(self):\n  if y:\n    x = 1",
    withBody("        if y:\n            x = 1"),
  ],
  [
    "spaces for tabs",
    "f {\n\ta\n}\n",
    "f {\n    a\n}",
    "f {\n    if {\n        a\n    }\n}",
    "f {\n\tif {\n\t\ta\n\t}\n}\n",
  ],
  ["spaces for a tab in one line", "all:\n\tcc a\n", "    cc a", "    cc a\n    cc b", "all:\n\tcc a\n\tcc b\n"],
  ["too little indentation", method, "    x = 1", "    x = 1\n    y = 2", withBody("        x = 1\n        y = 2")],
  ["a change of indentation alone", "if a:\n        b\n", "        b", "    b", "if a:\n    b\n"],
])("forgives %s", (_, text, old, fresh, expected) => {
  expect(replace(text, old, fresh)).toBe(expected);
});

test("text that fits two places is refused with both line numbers", () => {
  const text = "def f():\n    return None\ndef g():\n    if x:\n        return None\n";
  for (const old of ["return None", "\treturn None", "      return None", "  return None  "]) {
    expect(() => replace(text, old, "return 0")).toThrow(/lines 2, 5/);
  }
  expect(() => replace("---\n", "--", "b")).toThrow(/more than one place/);
});

test("a line quoted at its exact depth is not confused with a deeper one", () => {
  expect(replace("    x\n        x\n", "    x", "    y")).toBe("    y\n        x\n");
});

test("a quote never matches part of a longer name or number", () => {
  expect(() => replace("max = 10\n", "x = 1", "x = 2")).toThrow(/not in a.py/);
  expect(replace("max = 1\nx = 1\n", "x = 1", "x = 2")).toBe("max = 1\nx = 2\n");
});

test("other content is never taken for the quote, and the nearest real lines are shown", () => {
  expect(() => replace(method, "x = 2\nreturn x", "y")).toThrow("lines 3-4:\n        x = 1\n        return x");
  expect(() => replace('s = "a  b"\n', 's = "a b"', "y")).toThrow(/not in a.py/);
  expect(() => replace("if a:\n    b\nc\n", "if a:\n  b\n  c", "y")).toThrow(/nested differently/);
  expect(() => replace(method, " \n", "y")).toThrow(/empty/);
});

test("a refusal does not reveal a token", () => {
  expect(() => replace(`key = "ghp_${"a1".repeat(18)}"\n`, "key = 1", "y")).toThrow('key = "[masked secret]"');
});

test("however a quote is indented, the edit lands at the file's own depth and nothing else moves", () => {
  const depths = fc.array(fc.integer({ min: -1, max: 1 }), { minLength: 3, maxLength: 10 });
  const step = fc.constantFrom("  ", "    ", "\t");
  const property = fc.property(depths, step, step, fc.nat(), fc.nat(), (moves, ours, theirs, from, count) => {
    let depth = 0;
    const lines = moves.map((move, n) => {
      depth = Math.max(0, depth + move);
      return { depth, text: `line${n}(old)` };
    });
    const start = from % lines.length;
    const part = lines.slice(start, start + 1 + (count % 4));
    const margin = Math.min(...part.map((line) => line.depth));
    const old = part.map((line) => theirs.repeat(line.depth - margin) + line.text).join("\n");
    const file = (mark) =>
      lines.map((line) => `${ours.repeat(line.depth)}${line.text.replace("old", mark(line))}\n`).join("");
    expect(
      replace(
        file(() => "old"),
        old,
        old.replaceAll("old", "new"),
      ),
    ).toBe(file((line) => (part.includes(line) ? "new" : "old")));
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});
