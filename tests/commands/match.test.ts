import fc from "fast-check";
import { expect, test } from "vitest";
import { commandIn, subcommand } from "../../src/commands/match.ts";
import { buildProgram } from "../../src/commands/program.ts";

const program = buildProgram({});

test.each([
  ["help", ["help"]],
  ["-help", ["help"]],
  ["--version", ["version"]],
  ["undo that", ["undo"]],
  ["Revert the last change.", ["undo"]],
  ["  Model List ", ["model", "list"]],
  ["/model", ["model", "use"]],
  ["model qwen3:8b", ["model", "use", "qwen3:8b"]],
  ["switch model to Qwen3:8b", ["model", "use", "Qwen3:8b"]],
  ["assistance ULTRA", ["mode", "ULTRA"]],
  ["clear --history", ["clear", "--history"]],
  ['config --test "npm run test:unit"', ["config", "--test", "npm run test:unit"]],
  ["config --test='go test ./...'", ["config", "--test=go test ./..."]],
  ["config --bogus", ["config", "--bogus"]],
  ["history median bug", ["history", "median", "bug"]],
  ["/history the user's cart", ["history", "the", "user's", "cart"]],
  ["remember the port is 81", ["remember", "the", "port", "is", "81"]],
  ["/modle list", ["modle"]],
])("%s is a command", (line, args) => {
  expect(commandIn(line, program)).toEqual(args);
});

test.each([
  "clear the cache on logout",
  "clear cache",
  "remember the scroll position when a tab is closed",
  "model the order as a class",
  "model orders better",
  "help me",
  "help me fix the parser",
  "history is lost on reload",
  "config should be read once",
  "session cookies expire early",
  "switch model to use decimals",
  "undo that rename in cart.py",
  "run the tests",
  "help\nme",
  "/src/app.ts is broken",
  "/README.md needs a title",
  "",
])("%j is a task", (line) => {
  expect(commandIn(line, program)).toBeUndefined();
});

test("each subcommand of model is itself, and not a model's name", () => {
  for (const command of subcommand(program, "model").commands) {
    for (const name of [command.name(), ...command.aliases()]) {
      expect(commandIn(`/model ${name} x`, program)).toEqual(["model", command.name(), "x"]);
    }
  }
});

test("a slash before a skill's name is a task", () => {
  expect(commandIn("/review the cart", program, ["review"])).toBeUndefined();
});

test("a quoted phrase arrives as it was typed", () => {
  const phrase = fc.string({ unit: "grapheme-ascii" }).filter((text) => !text.includes('"'));
  const property = fc.property(phrase, (text) => {
    expect(commandIn(`config --test "${text}"`, program)).toEqual(["config", "--test", text]);
  });
  fc.assert(property, { seed: 1 });
});
