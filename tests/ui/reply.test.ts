import { expect, test } from "vitest";
import { MarkdownStream } from "../../src/ui/markdown.ts";
import { Reply } from "../../src/ui/reply.ts";

const started = { type: "model-started" };
const finished = { type: "model-finished" };
const says = (text) => ({ type: "delta", kind: "prose", text });
const answered = (text) => ({ type: "result", status: "answered", text });

function linesOf(...events) {
  const lines = [];
  const page = { columns: 80, print: (text) => text && lines.push(text) };
  const reply = new Reply(page, new MarkdownStream(page));
  for (const event of events) reply.show(event);
  return lines;
}

test("an answer that streamed is not printed again, but a note on it is", () => {
  expect(linesOf(started, says("Sure! It sorts."), finished, answered("It sorts.\n\nNo such line: a.py:9"))).toEqual([
    "Sure! It sorts.",
    "No such line: a.py:9",
  ]);
});

test("an answer that did not stream is printed", () => {
  expect(linesOf(started, finished, answered("It sorts."))).toEqual(["It sorts."]);
});

test("a reply that starts again says so", () => {
  expect(linesOf(started, says("It so"), started, says("It sorts."), finished, answered("It sorts."))).toEqual([
    "It so",
    "· The reply broke off, and starts again.",
    "It sorts.",
  ]);
});
