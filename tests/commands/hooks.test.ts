import { expect, test } from "vitest";
import { runCommand } from "../../src/commands/program.ts";
import { readProposal } from "../../src/permissions/trust.ts";
import { configure } from "../mcp/support.ts";
import { fakeHost } from "../support/host.ts";
import { makeProject } from "../support/project.ts";

async function hooks(project, args, answers) {
  const host = fakeHost(project, { answers });
  const code = await runCommand(["hooks", ...args], host);
  return { code, text: [...host.printed, ...host.noted].join("\n") };
}

test("hooks are added, listed and removed, and other settings stay", async () => {
  const project = makeProject();
  configure(project, { theirs: 1 });
  await hooks(project, ["add", "after_edit", "fmt", "--match", "*.ts", "*.js", "--timeout", "5"]);
  await hooks(project, ["add", "task-end", "beep"]);
  expect((await hooks(project, [])).text).toBe("1. after_edit (*.ts *.js, 5 s): fmt\n2. task_end (10 s): beep");
  for (const args of [
    ["add", "never", "x"],
    ["add", "task_end", " "],
    ["add", "task_end", "x", "--timeout", "0"],
    ["remove", "3"],
  ])
    expect((await hooks(project, args)).code).toBe(2);
  await hooks(project, ["remove", "2"]);
  await hooks(project, ["remove", "1"]);
  expect(JSON.parse(project.read("../home/config.json"))).toEqual({ theirs: 1 });
});

test("trust shows the whole text with nothing hidden, and takes a yes or its fingerprint", async () => {
  const project = makeProject({ ".freeai.json": JSON.stringify({ hooks: { task_end: "a\u202e\x1b[2Kb" } }) });
  const trustedAfter = async (...args) => (await hooks(project, ...args)) && readProposal(project).trusted;
  const { code, text } = await hooks(project, ["trust"]);
  expect(code).toBe(3);
  expect(text).toContain(String.raw`"a\u202e\u001b[2Kb"`);
  expect(await trustedAfter(["trust", "--yes"])).toBe(false);
  expect(await trustedAfter(["trust", "0".repeat(32)])).toBe(false);
  expect(await trustedAfter(["trust"], ["No"])).toBe(false);
  expect(await trustedAfter(["trust"], ["Yes"])).toBe(true);
  expect(await trustedAfter(["untrust"])).toBe(false);
  expect(await trustedAfter(["trust", /Fingerprint: (\w+)/.exec(text)[1]])).toBe(true);
});
