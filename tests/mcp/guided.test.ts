import { expect, test } from "vitest";
import { fence, plan, smallModel } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { assistantFor, rightMean, statsPackage } from "../support/tasks.ts";
import { configure, everything } from "./support.ts";

const sum = JSON.stringify({ action: "demo__get_sum", arguments: { a: 17, b: 25 } });
const actionsIn = ({ format }) => format.anyOf.map(({ properties }) => properties.action?.const ?? "plan");

function withDemo(replies, files) {
  const project = makeProject(files);
  configure(project, { mcp_servers: { demo: everything } });
  return assistantFor(project, replies, { model: smallModel });
}

test("a small model is shown a server's tool for a question, calls it once, and answers from it", async () => {
  const { run, requests, told } = await withDemo([sum, "It is 42."]);
  expect(await run("what is the sum of 17 and 25? Ask the demo server.")).toMatchObject({ text: "It is 42." });
  expect(told(0)).toContain("demo__get_sum: Returns the sum of two numbers\n- a (number): First number");
  expect(requests[0].format.anyOf[0].properties.arguments.required).toEqual(["a", "b"]);
  expect(actionsIn(requests[0]).every((action) => action.startsWith("demo__"))).toBe(true);
  expect(JSON.stringify(requests[1].messages)).toContain("The sum of 17 and 25 is 42.");
  expect(requests[1].format).toBeUndefined();
});

test("an order for a server is an open step, which is done with no file changed", async () => {
  const what = "use the demo server to get the sum of 17 and 25";
  const { run, requests } = await withDemo([plan({ action: "open", what }), sum]);
  const result = await run(what);
  expect(requests[0].format.anyOf[0].properties.steps.prefixItems).toMatchObject([
    { properties: { what: { const: what } } },
  ]);
  expect(result.status).toBe("done");
  expect(result.text).toContain("demo__get_sum: The sum of 17 and 25 is 42.");
});

test("a later step is shown what the server said", async () => {
  const what = "use the demo server to get the sum of 17 and 25";
  const steps = plan({ action: "open", what }, { action: "write", path: "sum.txt" });
  const { run, requests } = await withDemo([steps, sum, fence("42")]);
  expect(await run(`${what}, then write it to sum.txt`)).toMatchObject({ status: "done", changedFiles: ["sum.txt"] });
  expect(JSON.stringify(requests[2].messages)).toContain("is 42.");
});

test("a task about the project's own code is not led to a tool of the same name", async () => {
  const files = { "src/stats.js": statsPackage["src/stats.js"] };
  const { run, requests } = await withDemo([fence(rightMean), "It adds."], files);
  expect((await run("make mean() use sum")).status).toBe("done");
  expect((await run("what does sum() do?")).status).toBe("answered");
  expect(JSON.stringify(requests)).not.toContain("demo__");
});
