import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** Innermost first. A folder may import from its own layer and those before it. */
const layers = [
  ["core"],
  ["config", "code", "ranking"],
  ["workspace", "shell", "models", "sessions", "web"],
  ["permissions", "index", "skills", "checks"],
  ["context", "tools", "mcp", "hooks", "setup"],
  ["agent", "review", "evals"],
  ["commands", "ui", "acp", "trace"],
  ["main.ts", "wiring.ts", "extensions.ts"],
];

const sources = readdirSync("src", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ path, text: readFileSync(`src/${path}`, "utf8") }));
const layerOf = (path) => layers.findIndex((folders) => folders.includes(path.split("/")[0]));

test("imports point inward, toward core", () => {
  const outward = sources.flatMap(({ path, text }) =>
    [...text.matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)]
      .map(([, target]) => posix.join(posix.dirname(path), target))
      .filter((target) => layerOf(path) < 0 || layerOf(target) > layerOf(path))
      .map((target) => `${path} imports ${target}`),
  );
  expect(outward).toEqual([]);
});

test("only the front ends print", () => {
  const inner = sources.filter(({ path }) => layerOf(path) < layerOf("ui"));
  expect(
    inner.filter(({ text }) => /\bconsole\.\w+\(|process\.std(out|err)\b/.test(text)).map(({ path }) => path),
  ).toEqual([]);
});
