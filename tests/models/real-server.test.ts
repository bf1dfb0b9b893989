import { describe, expect, test } from "vitest";
import { parseServer } from "../../src/config/settings-servers.ts";
import { WindowOverflow } from "../../src/core/model.ts";
import { modelsOn } from "../../src/models/catalog.ts";
import { openEmbedderOn } from "../../src/models/embedder.ts";
import { serverUrl } from "../../src/models/host.ts";
import { openModel, openOn } from "../../src/models/open-model.ts";

const { FREEAI_REAL_MODEL, FREEAI_REAL_SERVER, FREEAI_REAL_EMBEDDING_SERVER } = process.env;
const { signal } = new AbortController();
const user = (content) => ({ role: "user", content });
const serverAt = (url) => parseServer({ name: "real", url }, "The server's");
const openOnOllama = () =>
  openModel(serverUrl(process.env), { active_model: FREEAI_REAL_MODEL, tool_calling: "guided", context: 2048 }, signal);
const openOnLlama = (tool_calling = "guided") => openOn(serverAt(FREEAI_REAL_SERVER), { tool_calling }, signal);

describe.runIf(FREEAI_REAL_MODEL)("a real Ollama", { timeout: 300_000 }, () => behavesAsAModel(openOnOllama));

describe.runIf(FREEAI_REAL_SERVER)("a real llama-server", { timeout: 300_000 }, () => {
  behavesAsAModel(openOnLlama);

  test("keeps a schema's order of keys, choices and lengths", async () => {
    const properties = {
      z: { anyOf: [{ const: "left" }, { enum: ["right"] }] },
      a: { type: "string", maxLength: 8 },
    };
    const schema = { type: "object", properties, required: ["z", "a"], additionalProperties: false };
    const request = { messages: [user("Write a long story.")], schema, maxTokens: 200 };
    expect(Object.entries(JSON.parse((await (await openOnLlama()).chat(request, { signal })).text))).toEqual([
      ["z", expect.stringMatching(/^(left|right)$/)],
      ["a", expect.stringMatching(/^.{0,8}$/su)],
    ]);
  });

  test("continues an opened reply up to a stop string, and reads a repeated prompt from its cache", async () => {
    const model = await openOnLlama();
    const messages = [user("Count from 1 to 20."), { role: "assistant", content: "1, 2, 3, 4," }];
    const count = () => model.chat({ messages, stop: [", 7"], maxTokens: 50 }, { signal });
    expect([model.traits.continues, await count()]).toMatchObject([true, { text: " 5, 6", ending: "stop" }]);
    const { usage } = await count();
    expect(usage.newTokens).toBeLessThan(usage.promptTokens / 4);
  });

  test("makes a native call, and puts its result in the next prompt", async ({ skip }) => {
    const model = await openOnLlama("native").catch((error) => {
      skip(/no native tool calls/.test(error.message), "the template has no tools");
      throw error;
    });
    const parameters = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
    const tools = [{ name: "read", description: "Read a file.", parameters }];
    const messages = [{ role: "system", content: "Use your tools." }, user("Read notes.txt. What number is in it?")];
    const { text, calls, usage } = await model.chat({ messages, tools, maxTokens: 60 }, { signal });
    expect(calls).toMatchObject([{ name: "read", args: { path: "notes.txt" } }]);
    messages.push(
      { role: "assistant", content: text, calls },
      { role: "tool", name: "read", callId: calls[0].id, content: "one two ".repeat(30) },
    );
    const next = await model.chat({ messages, tools, maxTokens: 2 }, { signal });
    expect(next.usage.promptTokens).toBeGreaterThan(usage.promptTokens + 60);
  });
});

test.runIf(FREEAI_REAL_EMBEDDING_SERVER)(
  "a real llama-server embeds by meaning, and long text too",
  async () => {
    const server = serverAt(FREEAI_REAL_EMBEDDING_SERVER);
    const embedder = await openEmbedderOn(server, (await modelsOn(server, signal))[0].name, signal);
    const passages = ["Check the user's password.", "Bake bread. ".repeat(1000)].map((text) => ({ title: "", text }));
    const query = await embedder.embedQuery("login", signal);
    const [near, far] = (await embedder.embedPassages(passages, signal)).map((vector) =>
      vector.reduce((sum, value, i) => sum + value * query[i], 0),
    );
    expect(near).toBeGreaterThan(far);
  },
  300_000,
);

function behavesAsAModel(open) {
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
    const model = await open();
    const long = user("one two ".repeat(model.traits.window));
    const messages = [long, { role: "assistant", content: "Yes." }, user("Go on.")];
    await expect(model.chat({ messages, maxTokens: 5 }, { signal })).rejects.toThrow(WindowOverflow);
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
}
