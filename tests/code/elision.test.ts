import { expect, test } from "vitest";
import { refuseElision } from "../../src/code/elision.ts";

const lines = (count) => Array.from({ length: count }, (_, n) => `step${n}();\n`).join("");

test.each([
  "// ... other methods as before",
  "# ... existing code ...",
  "/* rest of the file */",
  "{/* ... rest of component ... */}",
  "<!-- existing content here -->",
  "-- remaining code unchanged",
  "// The rest of the class remains the same.",
  "# (unchanged)",
  "// implementation omitted for brevity",
  "... rest of the code ...",
  "[rest of the document]",
  "function f() { /* same as before */ }",
  "// ...",
  "...",
  "…",
])("refuses %s in place of code", (remark) => {
  expect(() => refuseElision(lines(200), `${lines(10)}  ${remark}\n`)).toThrow(/stands in for real code/);
});

test("refuses a plain placeholder in a new file or a one-line body", () => {
  expect(() => refuseElision("", "a();\n// ... existing code ...\n")).toThrow();
  expect(() => refuseElision("f() {\n  a();\n}\n", "f() {\n  b();\n  // existing code\n}\n")).toThrow();
});

test.each([
  "const { a, ...rest } = b;",
  "...others,",
  'print("Loading...")',
  "// Wait for the other thread to finish",
  "// Leave the existing file alone if it is newer",
  "# The rest of the line is a comment",
  "[other]",
  "// retry, then give up...",
])("allows %s even as code is removed", (line) => {
  expect(() => refuseElision(lines(200), `${lines(10)}${line}\n`)).not.toThrow();
});

test("allows a remark that the file already had, and a stub that replaces nothing", () => {
  const remark = "// ... other methods as before\n";
  expect(() => refuseElision(lines(200) + remark, lines(10) + remark)).not.toThrow();
  expect(() => refuseElision(lines(3), `${lines(3)}def f():\n    ...\n`)).not.toThrow();
});
