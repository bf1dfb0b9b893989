import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { estimateTokens } from "../../src/core/tokens.ts";

export const guidedModel = { name: "tiny:1b", size: "4.0B", capabilities: ["completion"] };
/** Small enough that its plan is worked out for it. */
export const smallModel = { ...guidedModel, size: "1.0B" };
export const nativeModel = { name: "big:14b", size: "14.0B", capabilities: ["completion", "tools"] };
export const embedder = { name: "nomic-embed-text:latest", size: "137M", capabilities: ["embedding"] };

/** A native reply that calls one tool. */
export const call = (name, args) => ({ calls: [{ name, args }] });
/** A guided plan. */
export const plan = (...steps) => JSON.stringify({ steps });
export const fence = (code) => `\`\`\`\n${code}\n\`\`\``;

/**
 * A stand-in for Ollama on loopback that gives `replies` in order. A reply is text, `{ text, chunks, thinking, calls,
 * ending }`, or a function of (request body, response) that returns one of those or answers by itself.
 * `routes` adds or replaces endpoints in the same way: `{ "/api/embed": (body, response) => json }`.
 */
export async function scriptedOllama(
  replies = [],
  { models = [guidedModel, nativeModel, embedder], routes = {} } = {},
) {
  const script = [...replies];
  /** Chat requests, leaving out those that only warm the cache. */
  const requests = [];
  const paths = [];

  const find = (name) => models.find((model) => [name, `${name}:latest`].includes(model.name));
  const endpoints = {
    "/api/version": () => ({ version: "0.24.0" }),
    "/api/ps": () => ({ models: [] }),
    "/api/tags": () => ({
      models: models.map(({ name, size, tags }) => ({
        name,
        model: name,
        size: 1e9,
        digest: `digest-of-${name}`,
        details: { parameter_size: size, family: "test", quantization_level: "Q4_K_M" },
        ...tags,
      })),
    }),
    "/api/show": (body, response) => {
      const model = find(body.model.replace(/:local$/, ""));
      if (!model) return fail(response, 404, `model '${body.model}' not found`);
      return {
        capabilities: model.capabilities,
        details: { parameter_size: model.size, family: "test" },
        model_info: { "general.architecture": "test", "test.context_length": model.window ?? 32768 },
        ...model.show,
      };
    },
    "/api/chat": async (body, response) => {
      if (body.options?.num_predict === 1) return stream(body, response, { text: "" });
      requests.push(body);
      if (script.length === 0) return fail(response, 400, "the script has no reply left");
      const next = script.shift();
      const reply = typeof next === "function" ? await next(body, response) : next;
      if (reply !== undefined) stream(body, response, typeof reply === "string" ? { text: reply } : reply);
    },
    ...routes,
  };

  const server = createServer(async (request, response) => {
    paths.push(request.url);
    const body = request.method === "GET" ? undefined : await json(request).catch(() => undefined);
    const endpoint = endpoints[request.url] ?? (() => fail(response, 404, "not found"));
    const answer = await endpoint(body, response);
    if (answer) response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { host: `http://127.0.0.1:${server.address().port}`, requests, paths, script };
}

export function fail(response, status, error) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error }));
}

/** Writes one line of a streamed reply. */
export function send(response, message, rest = {}) {
  response.write(
    `${JSON.stringify({ message: { role: "assistant", content: "", ...message }, done: false, ...rest })}\n`,
  );
}

function stream(
  body,
  response,
  { text = "", chunks = text.match(/.{1,16}/gsu) ?? [], thinking, calls, ending = "stop" },
) {
  if (thinking) send(response, { thinking });
  for (const content of chunks) send(response, { content });
  if (calls) send(response, { tool_calls: calls.map(({ name, args }) => ({ function: { name, arguments: args } })) });
  send(
    response,
    {},
    {
      done: true,
      done_reason: ending,
      prompt_eval_count: estimateTokens(body.messages.map(({ content }) => content).join("\n")),
      prompt_eval_duration: 1e6,
      eval_count: estimateTokens(chunks.join("")) + 1,
      eval_duration: 1e6,
    },
  );
  response.end();
}
