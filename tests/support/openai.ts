import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** What each kind of server answers besides chat. */
const dialects = {
  "llama.cpp": {
    "/v1/models": () => ({ data: [{ id: "coder.gguf", owned_by: "llamacpp", meta: { n_params: 14e9, size: 9e9 } }] }),
    "/props": () => ({ default_generation_settings: { n_ctx: 6000 }, chat_template_caps: { supports_tools: true } }),
  },
  vllm: {
    "/v1/models": () => ({ data: [{ id: "team", owned_by: "vllm", root: "acme/Coder-32B", max_model_len: 40_000 }] }),
  },
  plain: { "/v1/models": () => ({ data: [{ id: "one-1b" }, { id: "two-8b" }, { id: "text-embed" }] }) },
};

/**
 * A stand-in for an OpenAI-compatible server on loopback that gives `replies` in order. A reply is text,
 * `{ deltas, finish }`, or a function of (request body, response) that answers by itself.
 */
export async function scriptedOpenAi(replies = [], { dialect = "llama.cpp", key, routes = {} } = {}) {
  const script = [...replies];
  /** Chat requests, leaving out those that only warm the cache. */
  const requests = [];
  const paths = [];
  const endpoints = {
    ...dialects[dialect],
    "/v1/embeddings": ({ input }) => ({
      data: input.map((text, index) => ({ index, embedding: [text.length, 4] })).reverse(),
    }),
    "/v1/chat/completions": (body, response) => {
      if (body.max_tokens === 1) return stream(response, { deltas: [] });
      requests.push(body);
      const reply = script.shift() ?? (() => refuse(response, 400, "the script has no reply left"));
      if (typeof reply === "function") return void reply(body, response);
      stream(response, reply.deltas ? reply : { deltas: reply.match(/.{1,16}/gsu).map((content) => ({ content })) });
    },
    ...routes,
  };

  const server = createServer(async (request, response) => {
    const [path] = request.url.split("?");
    paths.push(path);
    const { authorization } = request.headers;
    if (key && authorization !== `Bearer ${key}`) return refuse(response, 401, `Invalid key: ${authorization}`);
    const body = request.method === "GET" ? undefined : await json(request);
    const answer = await (endpoints[path] ?? (() => refuse(response, 404, "File Not Found")))(body, response);
    if (answer) response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${port}/v1`, port, requests, paths, stop };
}

export function refuse(response, code, message) {
  response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify({ error: { code, message } }));
}

export const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
export const delta = (fields) => event({ choices: [{ delta: fields, finish_reason: null }] });

function stream(response, { deltas, finish = "stop" }) {
  for (const fields of deltas) response.write(delta(fields));
  response.write(event({ choices: [{ delta: {}, finish_reason: finish }] }));
  const usage = { prompt_tokens: 100, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 90 } };
  response.end(`${event({ choices: [], usage, timings: { prompt_ms: 12.4, predicted_ms: 30 } })}data: [DONE]\n\n`);
}
