import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { parseTasks } from "../../src/evals/tasks.ts";
import { scratchFolder } from "../support/project.ts";

export const shop = {
  setup: [
    { path: "price.js", write: "exports.price = 1\nexports.currency = 'EUR'\n" },
    { path: "test.js", write: "require('assert').equal(require('./price').currency, 'EUR')\n" },
    { path: "README.md", write: "A line.\n".repeat(50) },
    { path: "a/index.js", write: "" },
    { path: "b/index.js", write: "" },
    { path: "b/tax.js", write: "" },
  ],
  tests: "test.js",
  intact: { shell: "node test.js" },
};

export const priceTask = (changes = {}) => ({
  id: randomUUID(),
  kind: "value",
  request: "make the price 2",
  reference: [{ path: "price.js", find: "1", replace: "2" }],
  check: { node: "assert.equal(require('./price').price, 2)" },
  ...changes,
});
export const question = (cites) => ({ id: randomUUID(), kind: "question", request: "where is the tax?", cites });

export const inShop = (task) => parseTasks("shop.toml", stringify({ repository: shop, task: [task] }))[0];

export const write = (path, text) => `fs.writeFileSync(${JSON.stringify(path)}, ${JSON.stringify(text)});`;
export const solve = write("price.js", "exports.currency = 'EUR'; exports.price = 1 + 1");
export const result = (fields) => `console.log(${JSON.stringify(JSON.stringify({ type: "result", ...fields }))});`;

/** A script that stands in for `freeai run`, and takes nothing back on `freeai undo`. */
export function standIn(script, undo = "") {
  const bin = join(scratchFolder(), "agent.cjs");
  writeFileSync(bin, `const fs = require("fs"); if (process.argv[2] === "undo") {${undo}} else {${script}}`);
  return bin;
}
