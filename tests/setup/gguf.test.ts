import fc from "fast-check";
import { expect, test } from "vitest";
import { textIn, withText } from "../../src/setup/gguf.ts";
import { gguf } from "./stand-ins.ts";

const text = fc.string({ unit: "grapheme", maxLength: 200, size: "max" });

test("changing one text keeps the others, counts the filler, and leaves the tensors aligned", () => {
  fc.assert(
    fc.property(text, text, text, (old, next, other) => {
      const changed = withText(gguf({ "a.label": other, label: old, z: other }, "tensors"), "label", next);
      expect(["a.label", "label", "z"].map((key) => textIn(changed, key))).toEqual([other, next, other]);
      expect([changed.readBigUInt64LE(16), changed.lastIndexOf("tensors") % 32]).toEqual([4n, 0]);
    }),
    { seed: 1 },
  );
});

test("a file that is cut short gives the whole text or none", () => {
  const whole = gguf({ label: "default" });
  const texts = Array.from(whole, (_, length) => textIn(whole.subarray(0, length), "label"));
  expect(new Set(texts)).toEqual(new Set([undefined, "default"]));
});
