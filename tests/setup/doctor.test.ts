import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportFailure } from "../../src/commands/failure.ts";
import { saveSettings } from "../../src/config/settings.ts";
import { Failure } from "../../src/core/errors.ts";
import { freeai } from "../support/freeai.ts";
import { fakeHost } from "../support/host.ts";
import { scriptedOllama, send } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";

const readIn = (ms) => (_, response) => {
  const counts = { prompt_eval_count: 400, prompt_eval_duration: ms * 1e6, eval_count: 32, eval_duration: 2e9 };
  send(response, { content: "x" }, { done: true, ...counts });
  response.end();
};

async function examine(times, routes, settings) {
  const project = makeProject();
  await saveSettings(project.home, { active_model: "tiny:1b", ...settings });
  return freeai(project, ["doctor"], { ollama: await scriptedOllama(times.map(readIn), { routes }) });
}

test("a sound set-up passes, with its measured speed", async () => {
  const { code, stdout } = await examine([1, 4000, 40, 40]);
  const subjects = [...stdout.matchAll(/^\w+ +(\w+)/gm)].map(([, subject]) => subject);
  expect([code, subjects.join(" ")]).toEqual([
    0,
    "Node git Home Server Model Speed Cache Memory Embedder Sandbox Index",
  ]);
  expect(stdout).toMatch(/ok +Speed +It reads 100 and writes 16 tokens a second\.\nok +Cache/);
});

test("each fault comes with its cure", async () => {
  const routes = {
    "/api/version": () => ({ version: "0.9.0" }),
    "/api/ps": () => ({ models: [{ name: "tiny:1b", size: 1e15, size_vram: 0 }] }),
  };
  const settings = { context: 2048, sandbox: false, embedding_model: "gone" };
  const { code, stdout } = await examine([1, 40_000, 39_000, 39_000], routes, settings);
  const cured = [...stdout.matchAll(/^(?:warning|problem) +(\w+).*\n {19}\S/gm)].map(([, subject]) => subject);
  expect([code, cured.join(" ")]).toEqual([1, "Server Model Speed Cache Memory Embedder Sandbox"]);
});

test("broken settings and a silent server stop no other check", async () => {
  const project = makeProject();
  mkdirSync(project.home);
  writeFileSync(join(project.home, "config.json"), "{,");
  const { code, stdout } = await freeai(project, ["doctor"]);
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/problem +Home.*line 1.*problem +Server.*freeai setup.*Index/s),
  ]);
});

test("an unexpected error is one line that names a log, which holds the trace and stays small", () => {
  const host = fakeHost(makeProject());
  const folder = join(host.project.home, "data", "logs");
  reportFailure(new Failure("Foreseen."), host);
  for (let count = 0; count < 100; count++) reportFailure(new Error("long ".repeat(5000)), host);
  reportFailure(new TypeError("two\nlines", { cause: new Error("the root") }), host);
  expect([host.noted[0], host.noted.at(-1)]).toEqual([
    "Foreseen.",
    `two lines (The trace is in ${join(folder, "errors.log")})`,
  ]);
  expect(readFileSync(join(folder, "errors.log"), "utf8")).toMatch(
    /TypeError: two.*doctor\.test.*Caused by: Error: the root/s,
  );
  expect(readdirSync(folder).reduce((bytes, name) => bytes + statSync(join(folder, name)).size, 0)).toBeLessThan(
    600_000,
  );
});
