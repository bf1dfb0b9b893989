import { expect, test } from "vitest";
import { dropFiller, levelOf, rulesetsFor } from "../../src/context/rulesets.ts";
import { levels } from "../../src/core/settings.ts";
import { estimateTokens } from "../../src/core/tokens.ts";

test("each level has its own three short rulesets, and trims harder than the one before", () => {
  expect(new Set(levels.map(rulesetsFor)).size).toBe(3);
  for (const level of levels) {
    expect(rulesetsFor(level).split("\n")).toHaveLength(3);
    expect(estimateTokens(rulesetsFor(level))).toBeLessThanOrEqual(90);
  }
  expect(levels.map((level) => levelOf(level).outputTokens)).toEqual([2000, 1000, 500]);
});

test.each([
  "Sure! Great question. It returns 3.",
  "Certainly, I'd be happy to help.\n\nIt returns 3.\n\nHope this helps! Let me know if you have any other questions.",
])("drops the filler of %j", (reply) => {
  expect(dropFiller(reply)).toBe("It returns 3.");
});

test.each([
  "Sure!",
  "OK is returned when it works.",
  "Two files match. Let me know which one you mean.",
  "It prints:\n```\nGood luck!",
  'The greeting is "Hi. Good luck!"',
])("keeps %j", (reply) => {
  expect(dropFiller(reply)).toBe(reply);
});
