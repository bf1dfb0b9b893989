import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { makeProject, scratchFolder } from "../support/project.ts";
import { expectNoPulse, hasBubblewrap, pulsing, shellIn } from "../support/shell.ts";

/** A grandchild that ignores SIGTERM and keeps writing to `pulse`. */
const stubborn = `(trap '' TERM; ${pulsing}) & wait`;

const started = (project) => vi.waitFor(() => expect(project.has("pulse")).toBe(true), 20_000);

describe.each(hasBubblewrap ? [true, false] : [false])("with sandbox %s", (sandbox) => {
  const setUp = (files, options) => {
    const project = makeProject(files, options);
    return { project, ...shellIn(project, { sandbox }) };
  };

  test("gives the exit code, and both streams in order", async () => {
    const { run } = setUp({ "sub/a": "" });
    const outcome = await run("ls; echo two >&2; echo three > /dev/stderr; exit 3", { cwd: "sub" });
    expect(outcome).toMatchObject({ code: 3, output: "a\ntwo\nthree\n", timedOut: false });
  });

  test("never waits on input, a pager, an editor or the terminal", async () => {
    const { project, run } = setUp({ a: "1" }, { git: true });
    project.git("config", "core.pager", "sleep 60");
    project.git("config", "core.editor", "sleep 60 #");
    expect(await run("cat")).toMatchObject({ code: 0, output: "" });
    expect((await run("git --paginate log")).output).toContain("Start");
    expect((await run("git commit --allow-empty")).code).toBeGreaterThan(0);
    expect((await run("read answer < /dev/tty")).code).toBe(1);
  });

  test("a timeout returns the output so far and ends the whole tree", async () => {
    const { project, run } = setUp();
    const outcome = await run(`echo ready; ${stubborn}`, { timeoutMs: 1000 });
    expect(outcome).toMatchObject({ code: null, timedOut: true, output: expect.stringContaining("ready") });
    await expectNoPulse(project);
  });

  test("an interrupt ends the whole tree", async () => {
    const { project, run } = setUp();
    const interrupt = new AbortController();
    const running = run(stubborn, {}, interrupt.signal);
    await started(project);
    interrupt.abort();
    await expect(running).rejects.toThrow(/abort/);
    await expectNoPulse(project);
  });

  test("a command ends with freeai, even when freeai is killed outright", async () => {
    const project = makeProject();
    const script = `const { Shell } = await import("./src/shell/shell.ts");
      await new Shell(${JSON.stringify(project)}, { sandbox: ${sandbox} })
        .run({ command: ${JSON.stringify(stubborn)}, cwd: "" }, new AbortController().signal);`;
    const env = { ...process.env, TMPDIR: scratchFolder() };
    const parent = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], { env });
    await started(project);
    parent.kill("SIGKILL");
    await once(parent, "exit");
    await expectNoPulse(project);
  });

  test.each([
    ["many lines", "yes line | head -c 50000000"],
    ["one line", "head -c 5000000 /dev/zero | tr '\\0' a"],
    ["random bytes", "head -c 3000000 /dev/urandom"],
  ])("keeps the head, tail and exit code of a flood of %s", async (_, flood) => {
    const { code, output } = await setUp().run(`echo first; ${flood}; echo; echo; echo the very last; exit 7`);
    expect(code).toBe(7);
    expect(output.length).toBeLessThan(510_000);
    expect(output).toMatch(/^first\n.*left out.*very last\n$/s);
    expect(output).not.toContain("\x1b");
  });

  test("a job can be read and stopped by its id, and the rest end with the shell", async () => {
    const { project, shell, use } = setUp();
    const first = await use("shell", { command: "echo ready; sleep 60", background: true });
    expect(first.output).toMatch(/^ready\nStill running as job j1/);
    await use("shell", { command: `${pulsing} &` });
    expect((await use("shell", { command: "jobs j1" })).output).toContain("ready");
    await use("shell", { command: "kill j1" });
    expect(shell.jobs.list().map(({ running }) => running)).toEqual([false, true]);
    await expect(use("shell", { command: "kill j9" })).rejects.toThrow("There is no job j9");
    await shell.close();
    await expectNoPulse(project);
  });

  test("a job that fails at once is reported as a failure", async () => {
    const { shell, use } = setUp();
    expect(await use("shell", { command: "exit 2", background: true })).toMatchObject({
      ok: false,
      summary: "exit code 2",
    });
    expect(shell.jobs.list()).toEqual([]);
  });

  test("no way of printing a secret file shows its values, present or past", async () => {
    const files = { ".env": "PASS=oldMarker123\n", "api/.env.local": 'TOKEN="nestedMarker9"\n', a: "1\n" };
    const { project, use } = setUp(files, { git: true });
    project.write(".env", "PASS=newMarker456\n");
    project.write("a", "visible\n");
    for (const command of [
      "grep -r Marker . --exclude-dir=.git",
      "git diff",
      "git diff --text",
      "git log -p",
      "git log -p | grep PASS",
      "git show",
      "git grep Marker HEAD",
      "f=env; cat .$f api/.$f.local | cut -d= -f2",
      `node -p 'fs.readFileSync(".env", "utf8")'`,
    ]) {
      expect((await use("shell", { command })).output, command).not.toMatch(/Marker\d/);
    }
    expect((await use("git", { action: "diff" })).output).toMatch(/\.env is left out.*\+visible/s);
    // Naming the file is what makes the gate ask, so that is the one way to see it.
    expect((await use("shell", { command: "cat .env" })).output).toContain("newMarker456");
  });

  test("a repository's configuration cannot make a reading git run a program", async () => {
    const { project, use } = setUp({ a: "1\n", ".gitattributes": "a diff=x filter=x\n" }, { git: true });
    const program = "echo RAN >&2; touch ran; cat";
    for (const key of ["core.fsmonitor", "diff.external", "diff.x.textconv", "diff.x.command", "filter.x.clean"]) {
      project.git("config", key, program);
    }
    project.write("a", "2\n");
    const results = [];
    for (const command of ["git status", "git diff", "git log -p", "git blame a"])
      results.push(await use("shell", { command }));
    for (const action of ["status", "log", "diff"]) results.push(await use("git", { action }));
    expect(results.map(({ output }) => output).join()).not.toContain("RAN");
    expect(results.at(-1).output).toContain("+2");
    expect(project.has("ran")).toBe(false);
  });

  test("what a command does to files becomes part of the task", async () => {
    const { workspace, use } = setUp({ a: "1\n" }, { git: true });
    await use("shell", { command: "echo 2 >> a" });
    expect(await workspace.changes()).toMatchObject([{ path: "a", after: "1\n2\n" }]);
  });
});

test("no output is lost when many quick commands compete for the processor", async () => {
  const { run } = shellIn(makeProject(), { sandbox: false });
  const outcomes = await Promise.all(
    Array.from({ length: 100 }, () => run(["echo", "x"], {}, new AbortController().signal)),
  );
  expect(new Set(outcomes.map(({ output }) => output))).toEqual(new Set(["x\n"]));
});

test.runIf(process.platform === "linux")("says once that the sandbox does not work here", async () => {
  const bin = join(scratchFolder(), "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "bwrap"), "#!/bin/sh\necho 'no user namespaces' >&2; exit 1", { mode: 0o755 });
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  const project = makeProject();
  const [first, second] = [shellIn(project), shellIn(project)];
  const found = [await first.shell.sandboxed(), await second.shell.sandboxed()];
  vi.unstubAllEnvs();
  expect(found).toEqual([false, false]);
  expect([first.notices, second.notices]).toEqual([[expect.stringContaining("no user namespaces")], []]);
});
