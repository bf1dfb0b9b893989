import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, vi } from "vitest";
import { Shell } from "../../src/shell/shell.ts";
import { gitTool } from "../../src/tools/git.ts";
import { shellTool } from "../../src/tools/shell.ts";
import { Workspace } from "../../src/workspace/workspace.ts";

export const hasBubblewrap = spawnSync("bwrap", ["--ro-bind", "/", "/", "--unshare-net", "true"]).status === 0;
export const never = new AbortController().signal;

/** A shell and its two tools, with no gate before them. */
export function shellIn(project, { sandbox = true } = {}) {
  const notices = [];
  const shell = new Shell(project, { sandbox, notify: (text) => notices.push(text) });
  onTestFinished(() => shell.close());
  const workspace = new Workspace(project);
  workspace.beginTask("task", "A task");
  const tools = { shell: shellTool(shell, workspace), git: gitTool(project, workspace, shell) };
  return {
    shell,
    workspace,
    notices,
    tools,
    run: (command, options = {}, signal = never) => shell.run({ command, cwd: "", ...options }, signal),
    use: async (name, args) => (await tools[name].prepare(args)).run(never),
  };
}

/** A command that shows it is alive by writing to `pulse`. */
export const pulsing = "while :; do echo x >> pulse; sleep 0.02; done";

export function expectNoPulse(project) {
  return vi.waitFor(async () => {
    const before = project.read("pulse");
    await sleep(200);
    expect(project.read("pulse")).toBe(before);
  }, 5000);
}
