import { visibleWidth } from "@earendil-works/pi-tui";
import fc from "fast-check";
import { expect, test } from "vitest";
import { hunksOf } from "../../src/ui/diff-hunks.ts";
import { renderDiff } from "../../src/ui/diff-view.ts";

const edit = (before, after) => ({ path: "a.py", kind: "edit", before, after });

test("a narrow window gets a unified diff with line numbers", () => {
  expect(renderDiff(edit("a\nb\nc\n", "a\nB\nc\nd\n"), 80).split("\n")).toEqual([
    "Edit a.py +2 -1",
    " 1   a",
    " 2 - b",
    " 2 + B",
    " 3   c",
    " 4 + d",
  ]);
});

test("a wide window gets the old and the new side by side", () => {
  expect(renderDiff(edit("a\nold\n", "a\nnew\n"), 160)).toMatch(/^ 2 - old +│ {2}2 \+ new$/m);
});

test("the words that changed are marked, unless the lines have little in common", () => {
  const marked = (before, after) => hunksOf(before, after)[0][0].after[0].pieces.filter(({ changed }) => changed);
  expect(marked("const limit = 10;\n", "const limit = 20;\n")).toEqual([{ text: "20", changed: true }]);
  expect(marked("import os\n", "return value\n")).toEqual([]);
});

test("a change to only the final newline can be seen", () => {
  expect(renderDiff(edit("a\n", "a"), 80)).toContain("1 + a (no final newline)");
});

test("escapes and reordering marks are shown by their codes, and never sent", () => {
  const diff = renderDiff({ ...edit("", "\x1b[2Jx\u202ey\n"), path: "a\x1b[2J.py" }, 80);
  expect(diff).toContain("<1b>[2Jx<202e>y");
  expect(diff).not.toContain("\x1b");
});

test("a move names both paths", () => {
  expect(renderDiff({ ...edit("a\n", "a\n"), kind: "move", from: "old.py" }, 80)).toBe("Move old.py → a.py");
});

test("a rewrite too large to compare still shows every line", () => {
  const lines = (word) => Array.from({ length: 1500 }, (_, index) => `${word} ${index}\n`).join("");
  const diff = renderDiff(edit(lines("old"), lines("new")), 80).split("\n");
  expect([diff[0], diff.length, diff.at(-1)]).toEqual(["Edit a.py +1500 -1500", 3001, " 1500 + new 1499"]);
});

test("at any width, every new character is shown and no row is too wide", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "bb", " ", "\t", "\n", "修", "🙂"),
    maxLength: 200,
    size: "max",
  });
  fc.assert(
    fc.property(text, text, fc.integer({ min: 0, max: 200 }), (before, after, columns) => {
      const rows = renderDiff(edit(before, `${after}${"正".repeat(90)}`), columns).split("\n");
      expect(rows.join("").match(/正/g)).toHaveLength(90);
      for (const row of rows.slice(1)) expect(visibleWidth(row)).toBeLessThanOrEqual(Math.max(columns, 8));
    }),
    { seed: 1, numRuns: 60 },
  );
});
