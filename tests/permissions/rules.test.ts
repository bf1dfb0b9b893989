import fc from "fast-check";
import { expect, test } from "vitest";
import { UsageError } from "../../src/core/errors.ts";
import { globCovers, literalGlob, parseRule, ruleText } from "../../src/permissions/rules.ts";
import { scratchFolder } from "../support/project.ts";

const signs = fc.constantFrom(..."ab日 *?[]{}()!+@|$^,.:-");

test("a saved grant for one file covers that file and no other", () => {
  const root = scratchFolder();
  const name = fc.string({ unit: signs, maxLength: 5 }).map((text) => `${text}x`.trim());
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  const property = fc.property(path, path, (granted, other) => {
    const { target } = parseRule(ruleText({ kind: "write", target: literalGlob(granted) }), root);
    expect(globCovers(target, granted)).toBe(true);
    expect(globCovers(target, other)).toBe(`${other}/`.startsWith(`${granted}/`));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("any text is refused plainly, or is a rule that stays inside the project", () => {
  const root = scratchFolder();
  const target = fc.string({ unit: fc.constantFrom(..."a *?[]{}()!+@|:\\") });
  const property = fc.property(fc.constantFrom("write:", " Read: ", "writ:", ""), target, (kind, text) => {
    try {
      expect(globCovers(parseRule(kind + text, root).target, "/etc/hosts")).toBe(false);
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
