import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { runCommand } from "../../src/commands/program.ts";
import { readProjectState, updateProjectState } from "../../src/config/project-state.ts";
import { defaultSettings, readSettings } from "../../src/config/settings.ts";
import { fakeHost } from "../support/host.ts";
import { scriptedOllama } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";

function atPrompt(options) {
  const project = makeProject();
  const host = fakeHost(project, { atPrompt: true, ...options });
  return { project, host, run: (command) => runCommand(command.split(" "), host) };
}

test("settings are saved, shown, and reach the running assistant", async () => {
  const { project, host, run } = atPrompt();
  await run("config --context 8k --assistance ULTRA --temperature 0 --sandbox off --offline");
  const expected = { context: 8192, assistance_level: "ultra", temperature: 0, sandbox: false, offline: true };
  expect(readSettings(project.home)).toEqual({ ...defaultSettings, ...expected });
  expect(host.assistant.settings).toEqual({ ...defaultSettings, ...expected });
  await run("config");
  expect(host.printed.at(-1)).toMatch(/temperature +0\ncontext +8192\n.*sandbox +off/s);
});

test("default takes a setting back", async () => {
  const { host, run } = atPrompt();
  await run("config --context 8k --sandbox off");
  await run("config --context default --sandbox default");
  expect(host.assistant.settings).toEqual(defaultSettings);
});

test("one bad value saves none of the others", async () => {
  const { project, host, run } = atPrompt();
  await run("config --context 8k --temperature hot --test make");
  expect(host.noted).toEqual(['--temperature must be a number from 0 to 2, not "hot".']);
  expect(existsSync(project.home)).toBe(false);
});

test("a model is saved before it is pulled, but never one that cannot do the job", async () => {
  const { project, host, run } = atPrompt({ ollama: await scriptedOllama() });
  await run("config --model later:7b");
  await run("config --model nomic-embed-text");
  await run("config --embedding-model big");
  expect(host.noted).toEqual(
    ["model pull later:7b", "cannot chat", "cannot embed"].map((text) => expect.stringContaining(text)),
  );
  expect(readSettings(project.home)).toEqual({ ...defaultSettings, active_model: "later:7b" });
});

test("the test command is kept per project, and survives a reset of the questions", async () => {
  const { project, run } = atPrompt();
  await updateProjectState(project, () => ({ index: false, told: ["sandbox"], grants: ["network"] }));
  await run("config --test make");
  await run("config --reset-prompts");
  expect(readProjectState(project)).toEqual({ version: 1, root: project.root, test: "make", grants: ["network"] });
});

test("mode changes the level for this session only, and bare it asks", async () => {
  const { project, host, run } = atPrompt({ answers: ["low"] });
  await run("mode ULTRA");
  expect(host.assistant.settings.assistance_level).toBe("ultra");
  await run("assistance");
  expect(host.assistant.settings.assistance_level).toBe("low");
  expect(existsSync(project.home)).toBe(false);
});
