import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { KeyReader } from "../../src/ui/key-reader.ts";

async function inputsOf(...chunks) {
  const inputs = [];
  const reader = new KeyReader((input) => inputs.push(input));
  for (const chunk of chunks) reader.read(chunk);
  await sleep(30);
  await new Promise(setImmediate);
  return inputs;
}

const keysOf = (...keys) => keys.map((key) => ({ key }));

test("keys that arrive together are told apart", async () => {
  expect(await inputsOf("a\x1b[B\r")).toEqual(keysOf("a", "\x1b[B", "\r"));
});

test.each(["\r", "\n", "\r\n"])("a line that ends in %j is typed and entered", async (ending) => {
  expect(await inputsOf(`ok${ending}`)).toEqual(keysOf("o", "k", "\r"));
});

test("a bracketed paste of one line does not press Enter", async () => {
  expect(await inputsOf("\x1b[200~y\r\x1b[201~")).toEqual([{ paste: "y\r" }]);
});

test("no line end of a paste is an Enter, wherever the paste is cut, bracketed or not", async () => {
  await fc.assert(
    fc.asyncProperty(fc.constantFrom("\r", "\n", "\r\n"), fc.boolean(), fc.nat(30), async (ending, bracketed, cut) => {
      const text = ["fix this", "y", "", "/exit", ""].join(ending);
      const sent = bracketed ? `\x1b[200~${text}\x1b[201~` : text;
      const inputs = await inputsOf(...[sent.slice(0, cut), sent.slice(cut)].filter(Boolean));
      expect(inputs.map(({ key, paste }) => key ?? paste).join("")).toBe(text);
      expect(inputs.filter(({ key = "" }) => /[\r\n]/.test(key))).toEqual([]);
    }),
    { seed: 1, numRuns: 40 },
  );
});
