import { readdirSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatOf } from "../../src/setup/chat-format.ts";
import { textIn } from "../../src/setup/gguf.ts";
import { neededOf } from "../../src/setup/model-files.ts";
import { chatFiles, chatGguf, embedderFiles, gguf, rig, serve, standInHub, stubEnv } from "./stand-ins.ts";

const inFolder = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`usb/${path}`, text]));
const without = ({ ...files }, path) => delete files[path] && files;
const weights = chatFiles["model.safetensors"];

test("a folder gets its template and its tokenizer's label, and is left as it was", async () => {
  const { run, ollama, project, saved } = await rig({ files: inFolder(chatFiles) });
  expect(await run("model import usb --name Mine:1b --yes")).toBe(0);
  const model = ollama.models.get("mine:1b");
  expect(textIn(ollama.blobs.get(model.files["model.gguf"]), "tokenizer.ggml.pre")).toBe("smollm");
  expect([model.template, model.parameters]).toEqual([
    expect.stringContaining("<|im_start|>user"),
    { stop: ["<|im_end|>"] },
  ]);
  expect([[...ollama.models.keys()], saved().active_model]).toEqual([["mine:1b"], "mine:1b"]);
  expect(readdirSync(join(project.root, "usb")).sort()).toEqual(Object.keys(chatFiles).sort());
});

test("an embedder keeps its pooling file, and is offered as the embedder", async () => {
  const { run, ollama, saved } = await rig({ files: inFolder(embedderFiles), answers: [true] });
  await run("model import usb");
  expect(Object.keys(ollama.models.get("usb:latest").files)).toContain("1_Pooling/config.json");
  expect([saved().embedding_model, saved().active_model]).toEqual(["usb:latest", undefined]);
});

test("a GGUF file is named after itself, and needs no network", async () => {
  const { run, ollama } = await rig({ files: { "Coder-Q4_K_M.GGUF": chatGguf }, settings: { offline: true } });
  await run("model import Coder-Q4_K_M.GGUF");
  expect([...ollama.models.keys()]).toEqual(["coder-q4_k_m:latest"]);
});

test("a model that fails its trial replaces nothing and leaves nothing", async () => {
  const installed = { "a:latest": { old: true } };
  const { run, ollama, host } = await rig({ files: { "a.gguf": chatGguf }, reply: "the the the", installed });
  expect([await run("model import a.gguf"), await run("model import a.gguf --yes")]).toEqual([3, 1]);
  expect([Object.fromEntries(ollama.models), host.noted.at(-1)]).toEqual([
    installed,
    expect.stringContaining("the the"),
  ]);
});

test.each([
  ["usb", inFolder(without(embedderFiles, "1_Pooling/config.json")), "needs its 1_Pooling/config.json"],
  ["usb", inFolder(without(chatFiles, "tokenizer_config.json")), "base model"],
  ["usb", inFolder(without(chatFiles, "config.json")), "no config.json"],
  ["usb", inFolder({ "notes.txt": "" }), "neither model.safetensors"],
  ["a.gguf", { "a.gguf": "<html>" }, "not a GGUF file"],
  ["a.gguf", { "a.gguf": gguf({ "tokenizer.chat_template": "<novel>" }) }, "--format"],
  ["a-00001-of-00002.gguf", { "a-00001-of-00002.gguf": chatGguf }, "llama-gguf-split"],
  ["usb/gone.gguf", {}, "not a file, a folder or"],
  ["a/b --name x:cloud", {}, "cloud model"],
  ["a/b --quantize q1", {}, "q8_0"],
  ["a/b --format morse", {}, "chatml"],
])("model import %s is refused with its cause", async (line, files, cause) => {
  await standInHub({});
  const { run, host, ollama } = await rig({ files });
  expect([await run(`model import ${line}`), ollama.models.size]).toEqual([2, 0]);
  expect(host.noted.at(-1)).toContain(cause);
});

test("a download shows its size, waits for a yes, takes only what is needed and is tidied away", async () => {
  const hub = await standInHub({ "a/b": chatFiles });
  const { run, host, project, ollama } = await rig({ answers: [false, true] });
  await run("model import a/b");
  expect([host.asked, hub.requests.length]).toEqual([["Download a/b (0 MB) from Hugging Face?"], 1]);
  await run("model import https://huggingface.co/a/b");
  expect(hub.requests.map(({ path }) => path)).not.toContain("README.md");
  expect([ollama.models.has("b:latest"), readdirSync(join(project.home, "data/downloads"))]).toEqual([true, []]);
});

test("offline, the hub is never asked", async () => {
  const hub = await standInHub({ "a/b": chatFiles });
  const { run } = await rig({ settings: { offline: true } });
  expect([await run("model import a/b --yes"), hub.requests]).toEqual([2, []]);
});

test.each([
  ["honours", () => false],
  ["ignores", (response) => response.end(weights)],
])("a download that is cut off goes on in the next run, from a hub that %s the range", async (_, finish) => {
  const turns = [
    (response) => response.end(weights.slice(0, 700)),
    (response) => response.writeHead(403).end(),
    finish,
  ];
  const hub = await standInHub(
    { "a/b": chatFiles },
    (path, _, response) => path === "model.safetensors" && turns.shift()(response),
  );
  const { run, ollama } = await rig();
  expect([await run("model import a/b --yes"), await run("model import a/b --yes")]).toEqual([2, 0]);
  expect(hub.requests.flatMap(({ range }) => range ?? [])).toEqual(["bytes=700-", "bytes=700-"]);
  expect([...ollama.blobs.values()].map(String)).toContain(weights);
});

test("a damaged download is not imported", async () => {
  await standInHub(
    { "a/b": chatFiles },
    (path, _, response) => path === "model.safetensors" && response.end(weights.toUpperCase()),
  );
  const { run, host, ollama } = await rig();
  expect([await run("model import a/b --yes"), ollama.blobs.size]).toEqual([1, 0]);
  expect(host.noted.at(-1)).toContain("arrived damaged");
});

test("the token goes to the hub, and not to the host that it redirects to", async () => {
  const seen = [];
  const store = await serve((request, response) => seen.push(request.headers.authorization) && response.end(chatGguf));
  const hub = await standInHub({ "a/b": { "b.gguf": chatGguf } }, (_, __, response) =>
    response.writeHead(302, { location: store.url }).end(),
  );
  stubEnv({ HF_TOKEN: "secret" });
  expect(await (await rig()).run("model import a/b --yes")).toBe(0);
  expect([hub.requests[1].authorization, seen]).toEqual(["Bearer secret", [undefined]]);
});

test("a download goes through the proxy", async () => {
  const hub = await standInHub({ "a/b": { "b.gguf": chatGguf } });
  const proxy = await serve();
  proxy.server.on("connect", (_, near) => {
    near.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    near.pipe(connect(new URL(hub.url).port, "127.0.0.1").on("error", () => {})).pipe(near);
  });
  stubEnv({ HF_ENDPOINT: "http://hub.invalid", http_proxy: proxy.url, no_proxy: "none.invalid" });
  expect([await (await rig()).run("model import a/b --yes"), hub.requests[1].host]).toEqual([0, "hub.invalid"]);
});

test("a listed path cannot lead out of the download's folder", async () => {
  await standInHub({ "a/b": { "../../b.gguf": chatGguf } });
  const { run, host } = await rig();
  expect([await run("model import a/b --yes"), host.noted.at(-1)]).toEqual([
    2,
    expect.stringContaining("holds neither"),
  ]);
});

test.each([
  [undefined, "m-q4_k_m.gguf"],
  ["f16", "m.F16.gguf"],
])("of a repository's GGUF files, %s picks %s", (variant, path) => {
  const paths = [
    "m-q4_k_m-00001-of-00002.gguf",
    "._m-q4_k_m.gguf",
    "mmproj-f16.gguf",
    "m.BF16.gguf",
    "m.F16.gguf",
    "m-q4_k_m.gguf",
  ];
  expect(
    neededOf(
      paths.map((path) => ({ path })),
      "a/b",
      variant,
    ),
  ).toEqual([{ path }]);
});

test.each([
  ["<|im_start|> <|im_sep|>", "phi4"],
  ["<|im_start|> enable_thinking", "qwen3"],
  ["<|im_start|> <function=", "qwen3-coder"],
  ["<|im_start|> <tool_call>", "chatml"],
  ["[INST]", undefined],
])("a template with %s is %s", (jinja, name) => expect(formatOf(jinja)?.name).toBe(name));
