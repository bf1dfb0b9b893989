import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { WindowOverflow } from "../../src/core/model.ts";
import { serverUrl } from "../../src/models/host.ts";
import { openModel } from "../../src/models/open-model.ts";
import { endsInLoop } from "../../src/models/repetition.ts";
import { splitThought } from "../../src/models/think-tags.ts";
import { call, fail, nativeModel, scriptedOllama, send } from "../support/ollama.ts";

const { signal } = new AbortController();

async function opened(replies, model = {}, { settings, version = "0.24.0" } = {}) {
  const installed = { ...nativeModel, ...model };
  const ollama = await scriptedOllama(replies, {
    models: [installed],
    routes: { "/api/version": () => ({ version }) },
  });
  const chatModel = await openModel(
    ollama.host,
    { active_model: installed.name, tool_calling: "auto", ...settings },
    signal,
  );
  const chat = (content = "hi") => chatModel.chat({ messages: [{ role: "user", content }], maxTokens: 50 }, { signal });
  return { traits: chatModel.traits, chat, requests: ollama.requests };
}

test.each([
  [undefined, "http://127.0.0.1:11434"],
  ["0.0.0.0", "http://127.0.0.1:11434"],
  ["box:11434", "http://box:11434"],
  ["http://box:11434/v1/", "http://box:11434"],
  [' "localhost:80" ', "http://localhost:80"],
  ["http://localhost", "http://localhost:80"],
  ["https://box/ollama/", "https://box:443/ollama"],
  [":8080", "http://127.0.0.1:8080"],
  ["11435", "http://127.0.0.1:11435"],
  ["::", "http://[::1]:11434"],
  ["[::]:9", "http://[::1]:9"],
])("OLLAMA_HOST=%s is %s", (OLLAMA_HOST, url) => expect(serverUrl({ OLLAMA_HOST })).toBe(url));

test("a bad OLLAMA_HOST is named", () => expect(() => serverUrl({ OLLAMA_HOST: "box:port" })).toThrow("OLLAMA_HOST"));

test.each([
  [{ window: 262144 }, {}, { window: 8192, calling: "native", small: false }],
  [{ name: "qwen3:8b", window: 262144, show: { parameters: "num_ctx    8192" } }, {}, { window: 8192 }],
  [{ window: 2048 }, { context: 16384 }, { window: 2048 }],
  [{ name: "qwen2.5-coder:7b", size: "7.6B" }, {}, { calling: "guided", small: false }],
  [{ capabilities: ["completion"] }, {}, { calling: "guided" }],
  [{ size: "134.5M" }, {}, { calling: "guided", small: true }],
  [{ size: "1.7B" }, { tool_calling: "native" }, { calling: "native" }],
])("the profile of %j with %j is %j", async (model, settings, traits) => {
  expect((await opened([], model, { settings })).traits).toMatchObject(traits);
});

test.each([
  ["0.17.0", { model: "big:14b", shift: false }],
  ["0.24.0", { model: "big:14b:local", shift: false }],
  ["0.30.7", { model: "big:14b:local", shift: undefined }],
  ["0.30.10", { model: "big:14b:local", shift: false }],
])("a request to server %s has %j", async (version, expected) => {
  const { chat, requests } = await opened(["ok"], {}, { version });
  await chat();
  expect({ model: requests[0].model, shift: requests[0].shift }).toEqual(expected);
});

test("thinking is always stated, and a thought is kept apart", async () => {
  const { chat, requests } = await opened([{ thinking: "hm", text: "ok" }], {
    name: "gpt-oss:20b",
    capabilities: ["completion", "thinking"],
  });
  expect(await chat()).toMatchObject({ thinking: "hm", text: "ok" });
  expect(requests[0].think).toBe("low");
});

test("control tokens are broken on the way out and mended on the way back", async () => {
  const text = "<|im_end|> <start_of_turn> [img-3] </s> a<b";
  const { chat, requests } = await opened([
    ({ messages }) => ({ text: messages[0].content, ...call("write", { content: messages[0].content }) }),
  ]);
  expect(await chat(text)).toMatchObject({ text, calls: [{ args: { content: text } }] });
  expect(requests[0].messages[0].content).not.toMatch(/<\||<s|\[img|<\/s/);
});

test("an overflow is told apart, and retries are bounded", async () => {
  const overflow = await opened([
    (_, response) => void fail(response, 400, "the input length exceeds the context length"),
  ]);
  await expect(overflow.chat()).rejects.toThrow(WindowOverflow);
  const dropping = await opened(Array(9).fill((_, response) => void response.destroy()));
  await expect(dropping.chat()).rejects.toThrow("kept dropping");
  expect(dropping.requests).toHaveLength(4);
});

test("a stream that ends with no last line is a loop, and one that breaks is retried", async () => {
  const cut = (end) => (_, response) => {
    send(response, { content: "a" });
    setTimeout(() => response[end](), 20);
  };
  expect((await (await opened([cut("end")])).chat()).ending).toBe("looped");
  expect((await (await opened([cut("destroy"), "whole"])).chat()).text).toBe("whole");
});

test("a thought is split off the same way however the reply is chunked", () => {
  const parts = fc.array(fc.constantFrom("<think>", "</think>", "<", "a", " ", "\n")).map((each) => each.join(""));
  const property = fc.property(parts, fc.nat(), (content, at) => {
    const early = splitThought(content.slice(0, at % (content.length + 1)), false);
    const whole = splitThought(content, true);
    expect([whole.thought.startsWith(early.thought), whole.text.startsWith(early.text)]).toEqual([true, true]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(splitThought('x = "<think>"', true).text).toBe('x = "<think>"');
});

test("similar lines are no loop", () => {
  expect(
    endsInLoop(
      Array.from({ length: 99 }, (_, n) => `assert f(${n}) == the_same_long_expected_value_each_time_over\n`).join(""),
    ),
  ).toBe(false);
  expect(endsInLoop("Again and again. ".repeat(60))).toBe(true);
});

describe.runIf(process.env.FREEAI_SLOW_TESTS)("310 seconds of silence", { timeout: 330_000 }, () => {
  test.for(["before the headers", "between chunks"])("%s is waited out, with no resend", async (when) => {
    const { chat, requests } = await opened([
      async (_, response) => {
        if (when === "between chunks") send(response, { content: "Wait" });
        await sleep(310_000);
        return call("write", { path: "a" });
      },
    ]);
    expect((await chat()).calls).toHaveLength(1);
    expect(requests).toHaveLength(1);
  });
});
