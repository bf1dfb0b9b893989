import { expect, test } from "vitest";
import { withTree } from "../../src/code/parser.ts";

test("a parse past its limit is given up, and leaves nothing behind for the next", async () => {
  const count = (root) => root.namedChildCount;
  expect(await withTree("bash", "ls\n".repeat(2000), count, { ms: -1, otherwise: "gave up" })).toBe("gave up");
  expect(await withTree("bash", "pwd", count, { ms: 60_000, otherwise: "gave up" })).toBe(1);
});
