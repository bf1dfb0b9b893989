import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { runCommand } from "../../src/commands/program.ts";
import { readSettings, saveSettings } from "../../src/config/settings.ts";
import { textIn } from "../../src/setup/gguf.ts";
import { fakeHost } from "../support/host.ts";
import { send } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

const u64 = (number) => Buffer.from(BigUint64Array.of(BigInt(number)).buffer);
const sized = (text) => [u64(Buffer.byteLength(text)), Buffer.from(text)];

/** A GGUF file with these texts as its metadata, and `tensors` at the next multiple of 32. */
export function gguf(texts, tensors = "weights") {
  const entries = Object.entries(texts);
  const head = Buffer.concat([
    Buffer.from("GGUF\x03\0\0\0"),
    u64(0),
    u64(entries.length),
    ...entries.flatMap(([key, text]) => [...sized(key), Buffer.of(8, 0, 0, 0), ...sized(text)]),
  ]);
  return Buffer.concat([head, Buffer.alloc(-head.length & 31), Buffer.from(tensors)]);
}

export const chatGguf = gguf({ "general.architecture": "qwen2", "tokenizer.chat_template": "<|im_start|>" });

export const chatFiles = {
  "config.json": "{}",
  "model.safetensors": "weights".repeat(1000),
  "tokenizer.json": JSON.stringify({ pre_tokenizer: { pretokenizers: [{ type: "Digits" }, { type: "ByteLevel" }] } }),
  "tokenizer_config.json": JSON.stringify({ chat_template: "{{ '<|im_start|>' + role }}" }),
  "README.md": "Not needed.",
};

export const embedderFiles = {
  "config.json": '{"model_type": "bert"}',
  "model.safetensors": "vectors",
  "tokenizer.json": "{}",
  "modules.json": '[{"path": ""}, {"path": "1_Pooling"}]',
  "1_Pooling/config.json": "{}",
};

export async function serve(handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

export function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** Hugging Face, holding these repositories. `answer` may take over a file's download by returning true. */
export async function standInHub(repositories, answer) {
  const requests = [];
  const { url } = await serve((request, response) => {
    const [, name, path] = /^\/(?:api\/models\/)?([^/]+\/[^/]+)\/(?:tree|resolve)\/main\/?([^?]*)/.exec(request.url);
    requests.push({ path, ...request.headers });
    const files = repositories[name];
    if (!files) return response.writeHead(401).end();
    if (!path) {
      const entry = ([path, bytes]) => ({
        type: "file",
        path,
        oid: sha256(bytes),
        size: bytes.length,
        lfs: { oid: sha256(bytes) },
      });
      return response.end(JSON.stringify(Object.entries(files).map(entry)));
    }
    if (answer?.(path, request, response)) return;
    const from = Number(/\d+/.exec(request.headers.range ?? "0"));
    response.writeHead(from ? 206 : 200).end(Buffer.from(files[path]).subarray(from));
  });
  stubEnv({ HF_ENDPOINT: url });
  return { url, requests };
}

/** An Ollama that keeps blobs and builds models from them. Like the real one, it labels a tokenizer "default". */
async function buildingOllama(project, { registry = true, reply = "def add(a, b): return a + b", installed = {} }) {
  const blobs = new Map();
  const models = new Map(Object.entries(installed));
  const pulls = [];
  project.write("store/converted", gguf({ "tokenizer.ggml.pre": "default" }));
  const tagged = (name) => name.replace(/:local$/, "").replace(/^[^:]+$/, "$&:latest");
  const endpoints = {
    version: () => ({ version: "0.24.0" }),
    tags: () => ({ models: [...models.keys()].map((name) => ({ name, size: 1e9, digest: name })) }),
    create: (body) =>
      models.set(tagged(body.model), { ...body, embeds: "modules.json" in body.files }) && { status: "success" },
    copy: (body) => models.set(tagged(body.destination), models.get(tagged(body.source))) && {},
    delete: (body) => ({ deleted: models.delete(tagged(body.name)) }),
    embed: ({ input }) => ({ embeddings: input.map((text) => (text.includes("cat") ? [0, 1] : [1, 0])) }),
    pull({ name }) {
      pulls.push(name);
      if (!registry) return { error: "pull model manifest: dial tcp: no such host" };
      models.set(tagged(name), { embeds: /embed|minilm/.test(name) });
      return { status: "success" };
    },
    show(body) {
      const { embeds, files = {}, template = "{{ .Prompt }}" } = models.get(tagged(body.model));
      const file = blobs.get(files["model.gguf"]);
      const label = file ? (textIn(file, "tokenizer.ggml.pre") ?? "qwen2") : "default";
      return {
        capabilities: [embeds ? "embedding" : "completion"],
        template,
        modelfile: `FROM ${project.root}/store/converted\n`,
        model_info: { "tokenizer.ggml.model": "gpt2", "tokenizer.ggml.pre": label },
      };
    },
  };
  const { url } = await serve(async (request, response) => {
    const [, , endpoint, digest] = request.url.split("/");
    const body = await buffer(request);
    if (endpoint === "blobs") {
      if (request.method === "POST" && digest === `sha256:${sha256(body)}`) blobs.set(digest, body);
      response.statusCode = blobs.has(digest) ? 200 : 404;
    } else if (endpoint === "chat") send(response, { content: reply }, { done: true, done_reason: "stop" });
    else response.write(`${JSON.stringify(endpoints[endpoint](JSON.parse(String(body) || "{}")))}\n`);
    response.end();
  });
  return { host: url, blobs, models, pulls };
}

/** A project, an Ollama that builds models, and a way to run commands against them. */
export async function rig({ files = {}, settings = {}, answers, ...server } = {}) {
  const project = makeProject(files);
  await saveSettings(project.home, settings);
  const ollama = await buildingOllama(project, server);
  const host = fakeHost(project, { ollama, answers });
  const run = (line) => runCommand(line.split(" "), host);
  return { project, ollama, host, run, saved: () => readSettings(project.home) };
}
