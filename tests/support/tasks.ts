import { onTestFinished } from "vitest";
import { readSettings } from "../../src/config/settings.ts";
import { createAssistant } from "../../src/wiring.ts";
import { guidedModel, scriptedOllama } from "./ollama.ts";

/**
 * The whole assistant, in this process, against a scripted Ollama. `answers` are given in order to whatever it asks;
 * when they run out there is nobody to ask. With no `answers` it runs as under `--yes`.
 */
export async function assistantFor(
  project,
  replies,
  { model = guidedModel, answers, allow = [], settings, routes } = {},
) {
  const ollama = await scriptedOllama(replies, { models: [model], routes });
  const events = [];
  const asked = [];
  const answer = (otherwise) => async (question) => {
    if (String(question).includes("search index")) return false;
    asked.push(question);
    const next = answers?.shift() ?? otherwise;
    return typeof next === "function" ? next() : next;
  };
  const unanswered = answer({ answer: "unanswered" });
  const assistant = createAssistant({
    project,
    server: ollama.host,
    settings: { ...readSettings(project.home), active_model: model.name, ...settings },
    approver: { reviewPlan: unanswered, permit: unanswered, confirm: answer(), ask: answer() },
    listener: (event) => events.push(event),
    yes: answers === undefined,
    allow,
    past: [],
  });
  onTestFinished(() => assistant.close());
  return {
    assistant,
    events,
    asked,
    ollama,
    requests: ollama.requests,
    run: (task, options = {}, signal = new AbortController().signal) => assistant.run(task, options, signal),
    ofType: (type) => events.filter((event) => event.type === type),
    /** The last thing that the model was told before its nth reply. */
    told: (index) => ollama.requests.at(index).messages.findLast(({ role }) => role !== "assistant").content,
  };
}

/** A package whose `mean` is wrong, with a test that says so. */
export const statsPackage = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
  "src/stats.js":
    "export function mean(xs) {\n  return sum(xs) / 2;\n}\n\nexport function sum(xs) {\n  return xs.reduce((a, b) => a + b, 0);\n}\n",
  "test/stats.test.js": `import assert from "node:assert";\nimport test from "node:test";\nimport { mean } from "../src/stats.js";\n\ntest("mean", () => {\n  assert.equal(mean([1, 2, 3]), 2);\n});\n`,
};
export const rightMean = "export function mean(xs) {\n  return sum(xs) / xs.length;\n}";
export const wrongMean = (by = 4) => `export function mean(xs) {\n  return sum(xs) / ${by};\n}`;
export const editMean = { action: "edit", path: "src/stats.js", symbol: "mean", what: "divide by length" };
