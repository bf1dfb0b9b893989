import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { version } from "../package.json";
import { buildProgram, runCommand } from "../src/commands/program.ts";
import { freeai, freeaiBin, freeaiEnv } from "./support/freeai.ts";
import { fakeHost } from "./support/host.ts";
import { makeProject } from "./support/project.ts";

test("every way of asking for help lists every command", async () => {
  const project = makeProject();
  const env = { OLLAMA_HOST: "not an address" };
  const runs = await Promise.all(["help", "-help", "--help", "-h"].map((word) => freeai(project, [word], { env })));
  expect(new Set(runs.map(({ code, stdout }) => code + stdout)).size).toBe(1);
  const names = buildProgram({}).commands.map((command) => command.name());
  for (const name of ["run", ...names.filter((name) => name !== "__complete")]) {
    expect(runs[0].stdout).toMatch(new RegExp(`^  ${name}\\b`, "m"));
  }
});

test("help fits a narrow window", async () => {
  const host = fakeHost(makeProject(), { columns: 40 });
  for (const args of [["help"], ["help", "config"]]) await runCommand(args, host);
  expect(host.printed.flatMap((text) => text.split("\n")).filter((line) => line.length > 40)).toEqual([]);
});

test("--version prints the version alone", async () => {
  expect(await freeai(makeProject(), ["--version"])).toMatchObject({ code: 0, stdout: `${version}\n`, stderr: "" });
});

test.each([
  ["modle list", 'Did you mean "model" or "mode"?'],
  ["model pul", "Did you mean pull?"],
  ["fix the bug", 'freeai run "TASK"'],
  ["a.txt", "not a command or a folder"],
  ["--ofline", "Did you mean --offline?"],
  ["--offline model pull big", '--offline does not go before "model"'],
  ["--tool-calling psychic", "auto, native or guided"],
  ["--resume nope", "freeai session list"],
  ["config --context 5", "2048 to 1048576"],
  ["stats --days 0", "whole number"],
  ["completion tcsh", "bash, zsh, fish"],
])("freeai %s says what is wrong, briefly", async (line, message) => {
  const { code, stdout, stderr } = await freeai(makeProject({ "a.txt": "" }), line.split(" "));
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining(message)]);
  expect(stderr.trim().split("\n").length).toBeLessThanOrEqual(2);
});

test("an unexpected error is one line", async () => {
  const project = makeProject({ file: "" });
  const { code, stderr } = await freeai(project, ["config", "--web"], { env: { FREEAI_HOME: "file/home" } });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^ENOTDIR.*\n$/)]);
});

test("a closed pipe is quiet", async () => {
  const child = spawn(process.execPath, [freeaiBin(), "help"], { env: freeaiEnv(makeProject()) });
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]]);
});

test.skipIf(process.platform === "win32").each([
  ["mod", "model mode"],
  ["model r", "remove"],
  ["config --te", "--temperature --test"],
  ["config --assistance ''", "low full ultra"],
])("bash completes %s", (typed, expected) => {
  const script = `freeai() { "$NODE" "$BIN" "$@"; }; eval "$(freeai completion bash)"
    COMP_WORDS=(freeai ${typed}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _freeai; echo "\${COMPREPLY[*]}"`;
  const env = freeaiEnv(makeProject(), undefined, { NODE: process.execPath, BIN: freeaiBin() });
  expect(execFileSync("bash", ["-c", script], { env, encoding: "utf8" }).trim()).toBe(expected);
});
