import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { makeProject, scratchFolder } from "../support/project.ts";
import { never, shellIn } from "../support/shell.ts";

function setUp(files = { a: "a\n", b: "b\n", c: "c\n" }, git = true) {
  const project = makeProject(files, { git });
  const { workspace, tools, use } = shellIn(project);
  return {
    project,
    use,
    git: (action, args) => use("git", { action, ...args }),
    prepare: (action, args) => tools.git.prepare({ action, ...args }),
    edit: (path, after) =>
      workspace.apply([
        {
          path,
          after,
          ...(project.has(path) ? { kind: "edit", before: project.read(path) } : { kind: "create", before: "" }),
        },
      ]),
    committed: () => project.git("show", "--name-only", "--no-renames", "--format=", "-z").split("\0").slice(0, -1),
    hook(path, script) {
      project.write(path, `#!/bin/sh\n${script}\n`);
      chmodSync(join(project.root, path), 0o755);
    },
  };
}

function addRemote(project) {
  const remote = join(scratchFolder(), "remote.git");
  project.git("init", "-q", "--bare", "-b", "main", remote);
  project.git("remote", "add", "origin", remote);
  return () => project.git("--git-dir", remote, "log", "--format=%s", "main").trim().split("\n");
}

test.for([undefined, ["."]])(
  "a commit of %j holds only freeai's changes, and the user's stay as they were",
  async (paths) => {
    const { project, edit, prepare, committed } = setUp();
    project.write("a", "staged\n");
    project.git("add", "a");
    project.write("a", "staged, then changed\n");
    project.write("mine", "");
    await edit("b", "edited\n");
    const action = await prepare("commit", { message: "Edit b", paths });
    expect(action.effects).toEqual([{ kind: "git", action: "commit" }]);
    expect(await action.run(never)).toMatchObject({ ok: true });
    expect(committed()).toEqual(["b"]);
    expect(project.git("status", "--short")).toBe("MM a\n?? mine\n");
  },
);

test("a commit holds what commands changed, and files of any name", async () => {
  const { project, edit, git, use, committed } = setUp();
  const names = [" lead", "*", "--all", ":(top)x", 'quo"te', "x -> y", "修正.txt"];
  project.write("mine", "");
  for (const name of names) await edit(name, "new\n");
  await use("shell", { command: "echo {} > package-lock.json; mv c d" });
  expect(await git("commit", { message: "-m; $(x)" })).toMatchObject({ ok: true });
  expect(committed().sort()).toEqual([...names, "c", "d", "package-lock.json"].sort());
  expect(project.git("log", "-1", "--format=%s")).toBe("-m; $(x)\n");
});

test("the user's own work goes in only with a question", async () => {
  const { project, edit, prepare } = setUp();
  project.write("a", "theirs\n");
  await expect(prepare("commit", { message: "x" })).rejects.toThrow("give its paths: a");
  expect((await prepare("commit", { message: "x", paths: ["a"] })).effects[0].concern).toContain("work in a");
  project.write("b", "theirs\n");
  await edit("b", "theirs and ours\n");
  expect((await prepare("commit", { message: "x" })).effects[0].concern).toContain("work in b");
});

test("what was staged on request is committed, without secrets swept in", async () => {
  const { project, git, committed } = setUp();
  project.write(".env", "A=1");
  project.write("new", "");
  rmSync(join(project.root, "a"));
  await git("stage", { paths: ["."] });
  await git("commit", { message: "Mine" });
  expect(committed()).toEqual(["a", "new"]);
});

test("a failing hook means no commit, its output shown, and the edits and index as before", async () => {
  const { project, edit, git, hook } = setUp();
  hook(".git/hooks/pre-commit", "echo run >> .git/runs; echo lint failed >&2; exit 1");
  await edit("b", "edited\n");
  await edit("new", "new\n");
  expect(await git("commit", { message: "x" })).toMatchObject({
    ok: false,
    output: expect.stringContaining("lint failed"),
  });
  expect(project.git("log", "--format=%s")).toBe("Start\n");
  expect(project.git("status", "--short")).toBe(" M b\n?? new\n");
  expect(project.read(".git/runs")).toBe("run\n");
});

test("a hook that freeai changed is asked about", async () => {
  const { project, edit, prepare } = setUp({ "tools/hooks/pre-commit": "" });
  project.git("config", "core.hooksPath", "tools/hooks");
  await edit("tools/hooks/pre-commit", "changed");
  expect((await prepare("commit", { message: "x" })).effects[0].concern).toContain("tools/hooks/pre-commit");
});

test("a push names its remote and branch, and is never forced", async () => {
  const { project, prepare, git } = setUp();
  await expect(prepare("push")).rejects.toThrow("no remote");
  const remoteLog = addRemote(project);
  expect((await prepare("push")).effects).toEqual([{ kind: "push", remote: "origin", branch: "main" }]);
  expect(await git("push")).toMatchObject({ ok: true });
  project.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*");
  project.git("commit", "--amend", "-m", "Rewritten");
  expect(await git("push")).toMatchObject({ ok: false });
  await expect(prepare("push", { branch: "+main" })).rejects.toThrow("no branch");
  expect(remoteLog()).toEqual(["Start"]);
});

test("a pull needs the network, and only moves forward", async () => {
  const { project, prepare } = setUp();
  addRemote(project);
  project.git("commit", "--allow-empty", "-m", "Later");
  project.git("push", "origin", "main");
  project.git("reset", "--hard", "HEAD~");
  const action = await prepare("pull");
  expect(action.effects.map(({ kind }) => kind)).toEqual(["git", "network"]);
  await action.run(never);
  expect(project.git("log", "-1", "--format=%s")).toBe("Later\n");
});

test("branches are made, listed and switched, and a name is never an option", async () => {
  const { git } = setUp();
  await git("branch", { branch: "topic" });
  expect((await git("branch")).output).toContain("* topic");
  await git("switch", { branch: "main" });
  expect((await git("status")).output).toBe("## main");
  await expect(git("switch", { branch: "--discard-changes" })).rejects.toThrow("name of the branch");
});

test("a plain folder can be made a repository and get its first commit", async () => {
  const { edit, git, committed } = setUp({}, false);
  for (const who of ["AUTHOR", "COMMITTER"]) {
    vi.stubEnv(`GIT_${who}_NAME`, "Test");
    vi.stubEnv(`GIT_${who}_EMAIL`, "test@example.com");
  }
  await expect(git("status")).rejects.toThrow("not a git repository");
  await edit("a", "a\n");
  await git("init");
  expect(await git("diff")).toMatchObject({ ok: true, output: expect.stringContaining("New files: a") });
  await git("commit", { message: "First" });
  vi.unstubAllEnvs();
  expect(committed()).toEqual(["a"]);
});

test("the shell sends a commit to the git tool", async () => {
  await expect(setUp().use("shell", { command: "git add -A && git commit" })).rejects.toThrow("git tool");
});
