import { expect, test } from "vitest";
import { startMeter } from "../../bench/peers-meter.ts";
import { fail, scriptedOllama, send } from "../support/ollama.ts";

const openAi = [{ choices: [{ delta: { content: "two" } }] }, { usage: { prompt_tokens: 70, completion_tokens: 9 } }];
const streamed = `${openAi.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`;

test("counts tokens in either API, estimates a reply with no totals, and keeps refusals apart", async () => {
  const finish = (rest) => (_body, response) => {
    send(response, { content: "one" }, rest);
    response.end();
  };
  const { host } = await scriptedOllama(
    [finish({ prompt_eval_count: 100, eval_count: 5 }), finish({}), (_body, response) => fail(response, 400, "no")],
    { routes: { "/v1/chat/completions": (_body, response) => void response.end(streamed) } },
  );
  const meter = await startMeter(host);
  for (const path of ["/api/chat", "/v1/chat/completions", "/api/chat", "/api/chat", "/api/version"]) {
    await (await fetch(meter.url + path, { method: "POST", body: '{"messages":[]}' })).text();
  }
  await meter.close();
  expect(meter.counts).toEqual({ calls: 3, refusedCalls: 1, estimatedCalls: 1, promptTokens: 170, outputTokens: 15 });
  expect(meter.said).toEqual(["one", "two", "one"]);
});
