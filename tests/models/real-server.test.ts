import { describe, expect, test } from "vitest";
import { WindowOverflow } from "../../src/core/model.ts";
import { serverUrl } from "../../src/models/host.ts";
import { openModel } from "../../src/models/open-model.ts";

const name = process.env.FREEAI_REAL_MODEL;
const { signal } = new AbortController();
const open = () =>
  openModel(serverUrl(process.env), { active_model: name, tool_calling: "guided", context: 2048 }, signal);
const user = (content) => ({ role: "user", content });

describe.runIf(name)("a real Ollama", { timeout: 300_000 }, () => {
  test("holds a reply to a schema with a fixed list of steps", async () => {
    const step = {
      type: "object",
      properties: { action: { const: "edit" }, path: { enum: ["a.py"] } },
      required: ["action", "path"],
    };
    const schema = {
      type: "object",
      properties: { steps: { type: "array", prefixItems: [step, step] } },
      required: ["steps"],
    };
    const reply = await (await open()).chat({ messages: [user("Plan.")], schema, maxTokens: 200 }, { signal });
    expect(JSON.parse(reply.text).steps).toEqual(Array(2).fill({ action: "edit", path: "a.py" }));
  });

  test("refuses a prompt that is longer than the window, and does not cut it", async () => {
    const messages = [user("one two three ".repeat(1000)), { role: "assistant", content: "Yes." }, user("Go on.")];
    await expect((await open()).chat({ messages, maxTokens: 5 }, { signal })).rejects.toThrow(WindowOverflow);
  });

  test("ends at the output cap, and counts tokens", async () => {
    const reply = await (await open()).chat({ messages: [user("Write a long story.")], maxTokens: 4 }, { signal });
    expect(reply).toMatchObject({ ending: "length", usage: { outputTokens: 4, estimated: false } });
  });

  test("stops in mid-reply", async () => {
    const stop = new AbortController();
    const reply = (await open()).chat(
      { messages: [user("Write a long story.")], maxTokens: 500 },
      { signal: stop.signal, onText: () => stop.abort() },
    );
    await expect(reply).rejects.toMatchObject({ name: "AbortError" });
  });
});
