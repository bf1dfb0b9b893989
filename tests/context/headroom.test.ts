import fc from "fast-check";
import { expect, test } from "vitest";
import { Outputs } from "../../src/context/headroom.ts";
import { estimateTokens } from "../../src/core/tokens.ts";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

test("short output is untouched, and long output is kept whole under the next id", () => {
  const outputs = new Outputs();
  expect(outputs.shorten("fine\n", 100)).toBe("fine\n");
  const long = lines(900, (n) => `line ${n}`);
  expect(outputs.shorten(long, 100)).toMatch(/^line 0\n.*\[cut \d+-\d+\].*line 899\n.*c1 for all 900 lines/s);
  expect(outputs.shorten(long, 100)).toContain("c2");
  expect([outputs.get("c1"), outputs.get("c3")]).toEqual([long, undefined]);
});

test("a log keeps a failure from its middle, with its details, and the summary", () => {
  const passing = lines(2000, (n) => `test_handles_error_${n} PASSED`);
  const short = new Outputs().shorten(`${passing}\nFAIL: test_sum\n  got 3\n${passing}\n1 failed, 4000 passed`, 300);
  expect(short).toContain("FAIL: test_sum\n  got 3");
  expect(short).toContain("1 failed, 4000 passed");
});

test("JSON stays valid, with its keys and exact numbers", () => {
  const items = lines(900, (n) => `{"id":12345678901234567890,"name":"item ${n}"},`).slice(0, -1);
  const [json] = new Outputs().shorten(`{"items":[${items}],"next":null}`, 200).split("\n");
  expect(json).toContain("12345678901234567890");
  expect(JSON.parse(json)).toMatchObject({ next: null, items: expect.arrayContaining(["... 897 more"]) });
});

test("search results and diffs keep every file", () => {
  const hits = `${lines(500, (n) => `a.ts:${n}: throw error`)}\nb.ts:1: total\n${lines(500, (n) => `c.ts:${n}: total`)}`;
  expect(new Outputs().shorten(hits, 200)).toMatch(/a\.ts:0:.*b\.ts:1:.*c\.ts:0:/s);
  const file = (n) =>
    `diff --git a/f${n} b/f${n}\n--- a/f${n}\n+++ b/f${n}\n@@ -0,0 +1,99 @@\n${lines(99, () => "+x")}`;
  expect(new Outputs().shorten(lines(6, file), 600).match(/^diff --git|^@@/gm)).toHaveLength(12);
});

test("one huge line keeps both ends, and JSON nested past any limit is plain text", () => {
  expect(new Outputs().shorten(`start${"x1".repeat(1e6)}end`, 200)).toMatch(/^start.*\[\.\.\.\].*end\n/);
  expect(new Outputs().shorten("[".repeat(50_000) + "]".repeat(50_000), 200)).toContain("c1");
});

test("any text comes out within its budget", () => {
  const line = fc.oneof(fc.string({ size: "medium" }), fc.constantFrom("Error: x", "", "a.ts:1: x", "@@ -1 +1 @@"));
  const texts = fc.oneof(
    fc.array(line, { size: "large" }).map((all) => all.join("\n")),
    fc.json({ depthSize: "large" }),
  );
  const fits = (text, budget) => estimateTokens(new Outputs().shorten(text, budget)) <= budget;
  fc.assert(fc.property(texts, fc.integer({ min: 50, max: 600 }), fits), { seed: 1 });
});
