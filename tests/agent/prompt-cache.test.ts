import { expect, test } from "vitest";
import { levels } from "../../src/core/settings.ts";
import { estimateTokens } from "../../src/core/tokens.ts";
import { call, fence, guidedModel, nativeModel, plan } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { assistantFor, editMean, rightMean, statsPackage } from "../support/tasks.ts";

const tokensOf = ({ messages, tools }) =>
  estimateTokens(JSON.stringify(tools ?? "")) +
  messages.reduce(
    (sum, { content, tool_calls }) => sum + estimateTokens(content + JSON.stringify(tool_calls ?? "")) + 5,
    0,
  );

test.each(
  levels.flatMap((level) => [
    [level, guidedModel, 800],
    [level, nativeModel, 1500],
  ]),
)("the fixed prefix stays within its budget at %s (%#)", async (assistance_level, model, budget) => {
  const { run, requests } = await assistantFor(makeProject(), ["Hello."], {
    model,
    settings: { assistance_level, web: true },
  });
  await run("hi");
  expect(tokensOf(requests[0])).toBeLessThanOrEqual(budget);
});

test.each([
  [guidedModel, [plan(editMean), fence(rightMean), "One.", "Two.", "Three."]],
  [
    nativeModel,
    [
      call("plan", { steps: ["Fix mean"] }),
      "Soon.",
      call("edit", { path: "src/stats.js", symbol: "mean", new: rightMean }),
      "Done.",
      "One.",
      "Two.",
      "Three.",
    ],
  ],
])("each request extends the last, through nudges, a skill and a change of level (%#)", async (model, replies) => {
  const skill = "---\ndescription: Kubernetes helm charts\n---\nPin every image.\n";
  const project = makeProject({ "src/stats.js": statsPackage["src/stats.js"], ".agents/skills/helm/SKILL.md": skill });
  const { run, requests, assistant, ofType } = await assistantFor(project, replies, { model });
  await run("fix mean()");
  await run("what does sum() do?");
  assistant.change({ assistance_level: "ultra" });
  await run("how are kubernetes helm charts made?");
  await run("why?");

  expect(requests).toHaveLength(replies.length);
  expect(JSON.stringify(requests.at(-1).messages)).toMatch(/Pin every image[\s\S]*From now on/);
  for (const [index, request] of requests.entries()) {
    const previous = requests[index - 1] ?? request;
    expect(request.messages.slice(0, previous.messages.length)).toEqual(previous.messages);
    expect(request.tools).toEqual(previous.tools);
    expect(request.messages.findLastIndex(({ role }) => role === "system")).toBe(0);
    expect(request).toMatchObject({ truncate: false, shift: false, options: { num_ctx: 8192, repeat_penalty: 1 } });
    expect(request.options.num_predict).toBeGreaterThan(0);
  }
  const rebuilt = ofType("messages").reduce((all, { keep, messages }) => [...all.slice(0, keep), ...messages], []);
  const sent = requests.at(-1).messages.slice(1 - rebuilt.length);
  expect(rebuilt.slice(0, -1).map(({ content }) => content)).toEqual(sent.map(({ content }) => content));
});

test.each([4096, 8192, 16384])("a 30-step task with long reads finishes in a window of %i", async (context) => {
  const long = Array.from({ length: 5000 }, (_, n) => `line ${n} of a long file`).join("\n");
  const project = makeProject({ "long.txt": long, ".freeai": "Use tabs.\n" });
  const numbers = Array.from({ length: 30 }, (_, n) => n + 1);
  const replies = [
    call("plan", { steps: numbers.map((n) => `Write part${n}.txt: summary`) }),
    ...numbers.flatMap((n) => [
      call("read", { path: "long.txt", start: n * 100 }),
      call("write", { path: `part${n}.txt`, content: "x\n" }),
    ]),
  ];
  const { run, requests, ofType } = await assistantFor(project, replies, { model: nativeModel, settings: { context } });
  const result = await run("write thirty summaries");
  expect(result.changedFiles).toHaveLength(30);
  for (const request of requests.slice(1)) {
    expect(tokensOf(request) + Math.min(request.options.num_predict, 256)).toBeLessThanOrEqual(context);
    expect(JSON.stringify(request.messages)).toMatch(/Use tabs[\s\S]*write thirty summaries[\s\S]*part30.txt/);
    expect(request.messages[1].role).not.toBe("tool");
  }
  expect(ofType("notice").filter(({ text }) => text.includes("Compacted")).length).toBeLessThanOrEqual(30);
});
