import fc from "fast-check";
import { expect, test } from "vitest";
import { rank } from "../../src/ranking/rank.ts";
import { wordsOf } from "../../src/ranking/words.ts";

test.each([
  ["parseHTTPHeaders", "parsing the http header"],
  ["MAX_RETRY_COUNT", "max retries counted"],
  ["validURLs", "valid url"],
  ["src/user-store.ts", "src users store ts"],
  ["größeÄndern", "Größe ändern"],
])("%s has the words of: %s", (code, prose) => {
  expect(wordsOf(code)).toEqual(wordsOf(prose));
});

test("numbers are words, stop words and single letters are not", () => {
  expect(wordsOf("how is it a 404 in x?")).toEqual(["404"]);
});

test("Chinese is matched by pairs of characters", () => {
  expect(wordsOf("计算用户余额")).toEqual(expect.arrayContaining(wordsOf("余额")));
});

test("every naming style gives the same words", () => {
  const parts = fc.array(fc.stringMatching(/^[a-z]{3,9}$/), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(parts, (words) => {
      const pascal = words.map((word) => word[0].toUpperCase() + word.slice(1)).join("");
      expect(wordsOf(pascal)).toEqual(wordsOf(words.join(" ")));
      expect(wordsOf(words.join("_").toUpperCase())).toEqual(wordsOf(words.join("-")));
    }),
    { seed: 1 },
  );
});

test("a name outranks a mention, and what shares no word is left out", () => {
  const items = [
    { name: "release", text: "deploy after tagging" },
    { name: "deploy", text: "ship to production" },
    { name: "lint", text: "check style" },
  ];
  expect(rank("how do I deploy?", items, (item) => item).map(({ item }) => item.name)).toEqual(["deploy", "release"]);
});

test("a rare word outweighs a common one", () => {
  const texts = ["open file", "close file", "copy file", "unzip archive"];
  expect(rank("unzip file", texts, (text) => ({ name: "", text }))[0].item).toBe("unzip archive");
});
