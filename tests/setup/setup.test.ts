import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { ensureModel } from "../../src/commands/choose-model.ts";
import { catalogue, fitting, machineMemory } from "../../src/setup/catalogue.ts";
import { stopOwnOllama } from "../../src/setup/ollama-server.ts";
import { freeai } from "../support/freeai.ts";
import { makeProject } from "../support/project.ts";
import { chatFiles, embedderFiles, rig, serve, standInHub, stubEnv } from "./stand-ins.ts";

const [best, second] = fitting(catalogue.chat, machineMemory());

test.each([
  [2, "smollm2:135m"],
  [7.6, "qwen2.5-coder:3b"],
  [15.3, "qwen2.5-coder:7b"],
  [32, "qwen2.5-coder:7b"],
  [64, "qwen3-coder:30b"],
])("%s GB suits %s", (gb, name) => expect(fitting(catalogue.chat, gb * 2 ** 30)[0].name).toBe(name));

test("the first run offers the set-up, which names each size before it downloads", async () => {
  const { host, saved, ollama } = await rig({ answers: [true, true, true] });
  expect([await ensureModel(host, saved()), saved().active_model]).toEqual([best.name, best.name]);
  expect(host.asked.slice(1)).toEqual([expect.stringMatching(/\([\d.]+ GB\)\?/), expect.stringContaining("(270 MB)")]);
  expect(ollama.pulls).toEqual([best.name, "nomic-embed-text"]);
});

test.each([
  [[], 3],
  [[false, "No"], 2],
])("nothing is downloaded after the answers %j", async (answers, code) => {
  const { run, ollama } = await rig({ answers });
  expect([await run("setup"), ollama.pulls]).toEqual([code, []]);
});

test("a user may take a smaller model, and go without the embedder", async () => {
  const { run, ollama } = await rig({ answers: [false, second.name, false, "No"] });
  expect([await run("setup"), ollama.pulls]).toEqual([0, [second.name]]);
});

test("with no registry, it says so and takes the first model that Hugging Face gives", async () => {
  await standInHub({ [catalogue.chat.at(-1).hub]: chatFiles, [catalogue.embedder.at(-1).hub]: embedderFiles });
  const { run, host, saved, ollama } = await rig({ registry: false });
  expect([await run("setup --yes"), ollama.pulls]).toEqual([0, [best.name]]);
  expect(host.noted.join("\n")).toMatch(/registry cannot be reached.*cannot be had.*from Hugging Face\? Yes/s);
  expect(saved()).toMatchObject({ active_model: "smollm2:135m", embedding_model: "all-minilm" });
});

test("with no network at all, it names the way by hand", async () => {
  const { url } = await serve((request) => request.destroy());
  stubEnv({ HF_ENDPOINT: url });
  const { run, host } = await rig({ registry: false });
  expect([await run("setup --yes"), host.noted.at(-1)]).toEqual([2, expect.stringContaining("model import PATH")]);
});

test("offline, it uses what is installed and downloads nothing", async () => {
  const { run, ollama, saved } = await rig({ installed: { "mine:1b": {} }, settings: { offline: true } });
  expect([await run("setup --yes"), ollama.pulls, saved().active_model]).toEqual([0, [], "mine:1b"]);
});

test("--if-needed is silent when a model is ready, and keeps the default when it gets another", async () => {
  const { run, host, saved } = await rig({ installed: { "mine:1b": {} }, settings: { active_model: "mine:1b" } });
  expect([await run("setup --if-needed"), host.noted, host.printed]).toEqual([0, [], []]);
  expect([await run("setup --if-needed --yes --model other:1b"), saved().active_model]).toEqual([0, "mine:1b"]);
});

test("a user of another server is not offered Ollama", async () => {
  const { url } = await serve((_, response) => response.writeHead(503).end());
  const { run, host, ollama } = await rig({ settings: { servers: [{ name: "lab", url }], active_server: "lab" } });
  expect([await run("setup --yes"), ollama.pulls]).toEqual([2, []]);
  expect(host.noted.join()).toContain("lab is not ready");
});

const hasSystemOllama = existsSync("/Applications/Ollama.app");

describe.skipIf(process.platform === "win32" || hasSystemOllama)("with no Ollama", () => {
  const server = `#!${process.execPath}
    const { port } = new URL(process.env.OLLAMA_HOST);
    const answer = { version: "0.24.0", models: [{ name: "cloud-off:" + process.env.OLLAMA_NO_CLOUD }] };
    require("node:http").createServer((_, response) => response.end(JSON.stringify(answer))).listen(port, "127.0.0.1");`;
  const packageManager = `#!${process.execPath}
    const fs = require("node:fs");
    const bin = process.argv[process.argv.indexOf("--prefix") + 1] + "/bin";
    fs.mkdirSync(bin, { recursive: true });
    fs.writeFileSync(bin + "/ollama", ${JSON.stringify(server)}, { mode: 0o755 });`;

  async function machine(programs) {
    const project = makeProject(programs);
    for (const name of Object.keys(programs)) chmodSync(join(project.root, name), 0o755);
    const free = await serve();
    free.server.close();
    onTestFinished(() => stopOwnOllama(project.home));
    const env = { PATH: project.root, HOME: project.root, OLLAMA_HOST: free.url, MAMBA_EXE: "", CONDA_EXE: "" };
    return { project, run: (line) => freeai(project, line.split(" "), { env }) };
  }

  test("and no package manager, it gives the official command", async () => {
    const { code, stderr } = await (await machine({})).run("setup --yes");
    expect([code, stderr]).toEqual([2, expect.stringContaining("https://ollama.com/install.sh")]);
  });

  test("it installs only after a yes, and starts the server again when it has stopped", async () => {
    const { project, run } = await machine({ micromamba: packageManager });
    expect([(await run("setup")).code, existsSync(join(project.home, "data/ollama"))]).toEqual([3, false]);
    expect((await run("setup --yes")).stderr).toContain("Ollama 0.24.0 is running");
    const pid = Number(readFileSync(join(project.home, "data/logs/ollama.pid"), "utf8"));
    await stopOwnOllama(project.home);
    await expect.poll(async () => (await run("doctor --quick")).stdout, { timeout: 20_000 }).toContain("To start it");
    expect(await run("model list")).toMatchObject({
      stderr: "Starting Ollama\n",
      stdout: expect.stringContaining("cloud-off:1"),
    });
    expect(Number(readFileSync(join(project.home, "data/logs/ollama.pid"), "utf8"))).not.toBe(pid);
  });

  test("a server that ends at once is reported with its last words", async () => {
    const { code, stderr } = await (await machine({ ollama: "#!/bin/sh\necho no room >&2; exit 1" })).run("setup");
    expect([code, stderr]).toEqual([1, expect.stringContaining("did not start (no room)")]);
  });
});
