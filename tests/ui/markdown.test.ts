import fc from "fast-check";
import { expect, test } from "vitest";
import { MarkdownStream } from "../../src/ui/markdown.ts";

function stream(columns = 40) {
  const lines = [];
  return { lines, markdown: new MarkdownStream({ columns, print: (text) => lines.push(...text.split("\n")) }) };
}

function rendered(pieces, columns) {
  const { lines, markdown } = stream(columns);
  for (const piece of pieces) markdown.push(piece);
  markdown.end();
  return lines;
}

test("a line is printed as soon as it ends, and the rest is pending", () => {
  const { lines, markdown } = stream();
  markdown.push("**First** line\nsecond li");
  expect([lines, markdown.pending(40)]).toEqual([["First line"], ["second li"]]);
});

test("lists keep their numbers and their nesting", () => {
  expect(rendered(["3. three\n    - inner\n4. four"])).toEqual(["3. three", "    - inner", "4. four"]);
});

test("code keeps its marks, its blank lines and a shorter fence inside it", () => {
  expect(rendered(["````md\n# a *b*\n\n```\n````\n*after*"])).toEqual(["  # a *b*", "  ", "  ```", "after"]);
});

test("a table is laid out once it is whole", () => {
  expect(rendered(["| a | b |\n|-|-|\n| long | 2 |\ndone"])).toEqual(expect.arrayContaining(["│ a    │ b │", "done"]));
});

test.each(["__init__.py and __main__", "2*3*4", "src/*.ts and lib/*.ts", "a_b_c", "List<String> & more", "`__x__`"])(
  "%s is shown as written",
  (text) => expect(rendered([text])).toEqual([text]),
);

test("a link shows where it leads", () => {
  expect(rendered(["[docs](http://a.test)"])).toEqual(["docs (http://a.test)"]);
});

test("however the text is cut into pieces, the lines are the same and hold no escape", () => {
  const unit = fc.constantFrom("\n", "\n\n", "```", "|", "-", "*", "# ", "1. ", "> ", "  ", "word", "修🙂", "\x1b[2J");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40, size: "max" }), fc.integer({ min: 0, max: 60 }), (text, columns) => {
      const whole = rendered([text], columns);
      expect(rendered([...text], columns)).toEqual(whole);
      expect(whole.join("\n")).not.toContain("\x1b[2J");
    }),
    { seed: 1, numRuns: 150 },
  );
});
