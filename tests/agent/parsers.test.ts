import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonAt } from "../../src/agent/calling/json-in-text.ts";
import { callsIn } from "../../src/agent/calling/text-calls.ts";
import { numbered, parseSteps } from "../../src/agent/plan-text.ts";
import { fenced, firstBlock } from "../../src/code/fence.ts";

const seeded = { seed: 1, numRuns: 300 };
const soup = fc
  .array(
    fc.constantFrom(
      "{",
      "}",
      "[",
      '"',
      "\\",
      "\n",
      "```",
      "<function=a>",
      "</function>",
      '"name":',
      "1. ",
      "Edit ",
      " in ",
      ": ",
      "a.py",
      " ",
    ),
  )
  .map((parts) => parts.join(""));
const name = fc.stringMatching(/^[a-z]{3,8}_[a-z]{1,4}$/);
const path = name.map((stem) => `src/${stem}.py`);
const what = fc.constantFrom("return early", "map a to b in c: quickly", "use `x`");
const step = fc.oneof(
  fc.record({ action: fc.constantFrom("edit", "add"), path, symbol: fc.option(name, { nil: undefined }), what }),
  fc.record({ action: fc.constant("write"), path, what }),
  fc.record({ action: fc.constant("delete"), path, symbol: fc.option(name, { nil: undefined }) }),
  fc.record({ action: fc.constant("rename"), path, symbol: name, to: name }),
  fc.record({ action: fc.constant("move"), path, to: path }),
  fc.record({ action: fc.constant("shell"), command: fc.constantFrom("npm i left-pad", "ls .") }),
  fc.record({
    action: fc.constant("open"),
    what: fc.constantFrom("Run the tests", "Update the docs to match", "Commit"),
  }),
);

test("a printed plan reads back as the same steps", () => {
  fc.assert(
    fc.property(fc.array(step), (steps) => void expect(parseSteps([numbered(steps)], () => false)).toEqual(steps)),
    seeded,
  );
});

test("any JSON object is read whole, whatever follows it", () => {
  const property = fc.property(fc.jsonValue(), soup, (value, rest) => {
    const json = JSON.stringify({ value }, null, 1);
    expect(jsonAt(json + rest, 0)).toEqual({ value: JSON.parse(json), end: json.length, closed: true });
  });
  fc.assert(property, seeded);
});

test("a call is recovered exactly and once, and every shorter start of it counts as cut off", () => {
  const property = fc.property(soup, fc.nat(), (content, at) => {
    const text = JSON.stringify({ name: "write", arguments: { content } });
    expect(callsIn(`Now:\n${text}`)).toEqual([{ name: "write", args: { content }, cutOff: false }]);
    expect(callsIn(text.slice(0, at % text.length)).every(({ cutOff }) => cutOff)).toBe(true);
  });
  fc.assert(property, seeded);
});

test("fenced text comes back unchanged", () => {
  const property = fc.property(soup, (text) => {
    const code = `${text}.`;
    expect(firstBlock(`Here:\n${fenced(code, "x")}\nBye.`, { isDocument: false })).toEqual({ code, closed: true });
  });
  fc.assert(property, seeded);
});

test("noise never yields a step with no words or target", () => {
  const property = fc.property(soup, (text) => {
    callsIn(text);
    for (const step of parseSteps([text], () => false)) expect(step.path ?? step.what ?? step.command).toBeTruthy();
  });
  fc.assert(property, seeded);
});
