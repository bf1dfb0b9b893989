import { Command } from "commander";
import { expect, test } from "vitest";
import { addJobs } from "../../src/commands/jobs.ts";
import { makeProject } from "../support/project.ts";
import { shellIn } from "../support/shell.ts";

test("a job is listed, read and stopped by its id", async () => {
  const { shell, use } = shellIn(makeProject());
  await use("shell", { command: "echo hello; sleep 60", background: true });
  async function jobs(...args) {
    const printed = [];
    const program = new Command();
    addJobs(program, { assistant: { jobs: shell.jobs }, terminal: { print: (text) => printed.push(text) } });
    await program.parseAsync(["jobs", ...args], { from: "user" });
    return printed.join("\n");
  }
  expect(await jobs()).toBe("j1  running  echo hello; sleep 60");
  expect(await jobs("j1")).toBe("hello");
  await jobs("stop", "1");
  expect(await jobs()).toContain("j1  ended");
  await expect(jobs("stop", "j2")).rejects.toThrow('no job "j2"');
});
