import fc from "fast-check";
import { expect, test } from "vitest";
import { spliceBytes } from "../../src/workspace/splice-bytes.ts";
import { textOf } from "../../src/workspace/text.ts";

const latin1 = (text) => Buffer.from(text, "latin1");
const edited = (bytes, old, replacement) => spliceBytes(bytes, textOf(bytes).replace(old, replacement));

test.each([
  ["a BOM, CRLF and no final newline", "\xef\xbb\xbfa\r\nb\r\nc", "b", "B", "\xef\xbb\xbfa\r\nB\r\nc"],
  ["mixed line ends", "a\nb\r\nc\n", "b", "B\nB2", "a\nB\r\nB2\r\nc\n"],
  ["each replaced line's own end", "a\r\nb\nc\r\n", "a\nb\nc", "A\nB\nC", "A\r\nB\nC\r\n"],
  ["CRLF when adding after an unended line", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
  ["CRLF when adding at the top", "a\r\n", "a", "z\na", "z\r\na\r\n"],
  ["a doubled carriage return elsewhere", "a\r\r\nb\n", "b", "c", "a\r\r\nc\n"],
  ["Latin-1 on another line", "# caf\xe9\nx = 1\n", "1", "2", "# caf\xe9\nx = 2\n"],
  ["Latin-1 on the edited line", "x = 1 # caf\xe9 \xe0 \xe9\n", "1", "2", "x = 2 # caf\xe9 \xe0 \xe9\n"],
  ["Latin-1 on a line that moves", "caf\xe9\na\nb\n", /(.*\n)(a\nb\n)/, "$2$1", "a\nb\ncaf\xe9\n"],
  ["a stray byte in UTF-8", "\xc3\xa9 \xff\nx\n", "x", "é", "\xc3\xa9 \xff\n\xc3\xa9\n"],
])("an edit keeps %s", (_, before, old, replacement, after) => {
  expect(edited(latin1(before), old, replacement).toString("latin1")).toBe(after);
});

test("refuses to mix UTF-8 into a file of another encoding, or to lose bytes that it could not show", () => {
  expect(() => edited(latin1("caf\xe9\nx\n"), "x", "thé")).toThrow(/not UTF-8/);
  expect(() => edited(latin1("caf\xe9\n"), "caf", "th")).toThrow(/not UTF-8/);
  expect(() => edited(latin1("\xe0 \xe9 x\n"), "\ufffd ", "")).toThrow(/not UTF-8/);
});

test("a rewrite too large to compare still keeps the ends of the lines that stay", () => {
  const lines = (word) => Array.from({ length: 1500 }, (_, n) => `${word}${n}\n`).join("");
  const after = spliceBytes(Buffer.from(`${lines("a")}kept\r\nz\n`), `kept\n${lines("b")}`);
  expect(after.toString()).toMatch(/^kept\r\nb0\n/);
});

const encodings = [
  { bom: [], encode: (text) => Buffer.from(text), letters: "aé日🙂\t" },
  { bom: [0xef, 0xbb, 0xbf], encode: (text) => Buffer.from(text), letters: "aé日 " },
  // U+0A0A and U+0A00 hold the byte of a line feed.
  { bom: [0xff, 0xfe], encode: (text) => Buffer.from(text, "utf16le"), letters: "aé\u0a0a\u0a00\u0100🙂" },
  { bom: [0xfe, 0xff], encode: (text) => Buffer.from(text, "utf16le").swap16(), letters: "aé\u0a0a\u0a00\u0100" },
  { bom: [], encode: latin1, letters: "a \xe9\xe8\xc3\xa9\x80" },
];

test("in any file, only the bytes of the edited text change", () => {
  const files = fc.constantFrom(...encodings).chain((encoding) => {
    const words = fc.string({ unit: fc.constantFrom(...encoding.letters), maxLength: 6 });
    const line = fc.tuple(words, words, fc.constantFrom("\n", "\r\n"));
    return fc.tuple(fc.constant(encoding), fc.array(line, { minLength: 1, maxLength: 12 }), fc.boolean());
  });
  const property = fc.property(files, fc.array(fc.nat(11)), ([{ bom, encode }, lines, ended], targets) => {
    const build = (mark) => {
      const text = lines.map(([left, right, end], n) => `${n}${left}<${mark(n)}>${right}${end}`).join("");
      return Buffer.concat([Buffer.from(bom), encode(ended ? text : text.replace(/\r?\n$/, ""))]);
    };
    const expected = build((n) => (targets.includes(n) ? "new" : "old"));
    const before = build(() => "old");
    expect(spliceBytes(before, textOf(expected))).toEqual(expected);
  });
  fc.assert(property, { seed: 4, numRuns: 1000 });
});

test("the result always reads as the text that was asked for", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "é", "\n", "\r\n"), maxLength: 20 });
  const property = fc.property(
    fc.constantFrom(...encodings.slice(0, 4)),
    text,
    text,
    ({ bom, encode }, before, after) => {
      const bytes = spliceBytes(Buffer.concat([Buffer.from(bom), encode(before)]), after);
      expect(textOf(bytes)).toBe(after.replaceAll("\r\n", "\n"));
    },
  );
  fc.assert(property, { seed: 4, numRuns: 1000 });
});
