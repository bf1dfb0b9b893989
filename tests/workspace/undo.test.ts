import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findProject } from "../../src/config/project.ts";
import { Refusal } from "../../src/core/errors.ts";
import { carryOut, planLatest } from "../../src/workspace/undo.ts";
import { makeProject, scratchFolder } from "../support/project.ts";
import { openWorkspace, startTask, travel, treeOf } from "../support/workspace.ts";

const taskFolders = ({ data }) => readdirSync(join(data, "journal")).map((name) => join(data, "journal", name));

test("tasks are undone latest first, and redone in the opposite order", async () => {
  const { project, workspace, edit, create, remove } = startTask({ a: "1", b: "b" });
  const trees = [treeOf(project.root)];
  await edit("a", "1", "2");
  await create("new/deep/c", "c");
  await workspace.endTask();
  trees.push(treeOf(project.root));
  workspace.beginTask("t2", "Another");
  await edit("a", "2", "3");
  await remove("b");
  await workspace.endTask();
  trees.push(treeOf(project.root));

  for (const [direction, tree] of [
    ["undo", 1],
    ["undo", 0],
    ["undo", 0],
    ["redo", 1],
    ["redo", 2],
    ["redo", 2],
  ]) {
    await travel(project, direction);
    expect(treeOf(project.root)).toEqual(trees[tree]);
  }
});

test("the user's later changes stay, and an untouched file is never copied", async () => {
  const { project, workspace, edit } = startTask({ "web/a": "a", "web/c": "c", "api/b": "b", big: "x".repeat(1e6) });
  await edit("web/a", "a", "A");
  await edit("web/c", "c", "C");
  await workspace.endTask();
  project.write("api/b", "my b");
  project.write("web/a", "my a");
  chmodSync(join(project.root, "web/c"), 0o755);

  const { left } = await travel(project);
  expect(left).toEqual([{ path: "web/a", reason: expect.stringContaining("changed outside this task") }]);
  expect(readFileSync(left[0].reason.split("kept at ")[1], "utf8")).toBe("a");
  expect([project.read("web/a"), project.read("api/b")]).toEqual(["my a", "my b"]);
  expect(treeOf(project.root)["web/c"]).toBe("100755 c");
  expect(Object.values(treeOf(project.data)).join("").length).toBeLessThan(2000);
});

test("a change that the user made in the middle of the task stays too", async () => {
  const { project, workspace, edit } = startTask({ a: "1" });
  await edit("a", "1", "2");
  project.write("a", "2 mine");
  workspace.markSeen(await workspace.read("a"));
  await edit("a", "2", "3");
  expect(await workspace.undoTask()).toHaveLength(1);
  expect(project.read("a")).toBe("2 mine");
});

test("a change made while the question is on screen stops the undo", async () => {
  const { project, workspace, edit } = startTask({ a: "1" });
  await edit("a", "1", "2");
  await workspace.endTask();
  const plan = await planLatest(project, "undo");
  project.write("a", "mine");
  await expect(carryOut(project, plan)).rejects.toThrow(/in the meantime/);
  expect(project.read("a")).toBe("mine");
});

test.each([
  ["undo", "1"],
  ["redo", "2"],
])("an undo that stopped between two files is taken up by %s", async (direction, text) => {
  const { project, workspace, edit } = startTask({ a: "1", b: "1" });
  for (const path of ["a", "b"]) await edit(path, "1", "2");
  await workspace.endTask();
  const { log } = await planLatest(project, "undo");
  log.record.state = "partly";
  await log.save();
  project.write("a", "1");
  expect((await travel(project, direction)).left).toEqual([]);
  expect([project.read("a"), project.read("b")]).toEqual([text, text]);
});

test.each([
  ["a task", "new tail of the old", "old tail of the old"],
  ["an undo", "old tail!", "old tail of the old"],
  ["a task", "the user's own later text", "the user's own later text"],
])("a hard-linked file that %s was killed in, and holds %j, is undone to %j", async (killed, found, expected) => {
  const { project, workspace, edit } = startTask({ a: "old tail of the old" });
  linkSync(join(project.root, "a"), join(project.root, "twin"));
  await edit("a", /.*/, "new tail!");
  await workspace.endTask();
  const { log } = await planLatest(project, "undo");
  Object.assign(log.record, killed === "a task" ? { pending: log.record.steps, steps: [] } : { state: "partly" });
  await log.save();
  project.write("a", found);
  await travel(project);
  expect([project.read("a"), project.read("twin")]).toEqual([expected, expected]);
});

test("a record that is cut off anywhere is named, and changes no file", async () => {
  const { project, workspace, edit } = startTask({ a: "1" });
  await edit("a", "1", "2");
  await workspace.endTask();
  const file = join(taskFolders(project)[0], "task.json");
  const whole = readFileSync(file);
  const property = fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(8), async (kept, zeros) => {
    writeFileSync(file, Buffer.concat([whole.subarray(0, kept), Buffer.alloc(zeros)]));
    expect((await travel(project)).log.record.irreversible).toEqual([expect.stringContaining("cannot be read")]);
    expect(project.read("a")).toBe("2");
  });
  await fc.assert(property, { seed: 4, numRuns: 25 });
});

test("a folder stays if it was there before, or now holds the user's file", async () => {
  const project = makeProject();
  mkdirSync(join(project.root, "empty"));
  const { workspace, create } = openWorkspace(project);
  for (const path of ["empty/a", "used/a", "gone/a"]) await create(path, "a");
  project.write("used/mine", "mine");
  await workspace.undoTask();
  expect(Object.keys(treeOf(project.root))).toEqual(["empty", "used", "used/mine"]);
});

test("nothing is restored through a link that has replaced a folder", async () => {
  const { project, workspace, remove } = startTask({ "src/a": "a" });
  await remove("src/a");
  const outside = scratchFolder();
  rmSync(join(project.root, "src"), { recursive: true });
  symlinkSync(outside, join(project.root, "src"));
  expect(await workspace.undoTask()).toHaveLength(1);
  expect(treeOf(outside)).toEqual({});
});

test.each([
  ["missing", (copy) => rmSync(copy)],
  ["damaged", (copy) => writeFileSync(copy, "junk")],
])("with a %s copy the file is left alone", async (_, spoil) => {
  const { project, workspace, edit } = startTask({ a: "1" });
  await edit("a", "1", "2");
  await workspace.endTask();
  const [folder] = taskFolders(project);
  for (const name of readdirSync(folder)) if (name !== "task.json") spoil(join(folder, name));
  expect((await travel(project)).left).toEqual([{ path: "a", reason: expect.stringContaining("missing or damaged") }]);
  expect(project.read("a")).toBe("2");
});

test("a damaged record is named, and a newer one is not misread", async () => {
  const { project, workspace, edit } = startTask({ a: "1" });
  await edit("a", "1", "2");
  await workspace.endTask();
  const record = join(taskFolders(project)[0], "task.json");
  writeFileSync(record, '{"version":2}');
  await expect(travel(project)).rejects.toThrow(/newer freeai/);
  writeFileSync(record, '{"vers');
  expect((await travel(project)).log.record.irreversible).toEqual([expect.stringContaining("cannot be read")]);
  expect(await travel(project)).toBeUndefined();
});

test("a file made read-only since stops the undo until it is writable", async () => {
  const { project, workspace, edit } = startTask({ a: "1" });
  await edit("a", "1", "2");
  await workspace.endTask();
  chmodSync(join(project.root, "a"), 0o444);
  await expect(travel(project)).rejects.toThrow(/a is read-only/);
  chmodSync(join(project.root, "a"), 0o644);
  await travel(project);
  expect(project.read("a")).toBe("1");
});

test("a second instance neither undoes a running task nor disturbs its journal", async () => {
  const { project, workspace, edit } = startTask({ a: "1", b: "1" });
  await edit("a", "1", "2");
  await expect(travel(project)).rejects.toThrow(/still running/);
  const second = openWorkspace(project);
  await second.edit("b", "1", "2");
  await second.workspace.endTask();
  await workspace.undoTask();
  expect([project.read("a"), project.read("b")]).toEqual(["1", "2"]);
});

test("the journal is private, keeps the last 50 tasks, and has nothing for a task that changed nothing", async () => {
  const { project, workspace, edit } = startTask({ a: "x" });
  for (let task = 0; task < 53; task++) {
    workspace.beginTask(`t${task}`, "A task");
    const { revert } = await edit("a", "x", "xx");
    if (task === 52) await revert();
    await workspace.endTask();
  }
  const folders = taskFolders(project);
  expect(folders).toHaveLength(50);
  expect(folders.some((folder) => /\bt(0|1|52)-/.test(folder))).toBe(false);
  expect(statSync(folders[0]).mode & 0o077).toBe(0);
});

test.each([
  ["a worktree", (main, folder) => main.git("worktree", "add", "-q", join(folder, "tree")) || join(folder, "tree")],
  ["a detached HEAD", (main) => main.git("checkout", "-q", "--detach") || main.root],
  ["a subfolder", (main) => join(main.root, "src")],
  [
    "a repository with no commit",
    (main) => {
      rmSync(join(main.root, ".git"), { recursive: true });
      return main.git("init", "-q") || main.root;
    },
  ],
])("edits and commands are undone in %s", async (_, layOut) => {
  const main = makeProject({ "src/a": "1", b: "1" }, { git: true });
  const project = findProject(layOut(main, scratchFolder()), main.home);
  const before = treeOf(project.root);
  const { workspace, edit, command } = openWorkspace(project);
  await edit("src/a", "1", "2");
  await command("echo 2 > b");
  expect((await workspace.changes()).map(({ path }) => path)).toEqual(["src/a", "b"]);
  await workspace.endTask();
  await travel(project);
  expect(treeOf(project.root)).toEqual(before);
});

test("after any run of changes, undo and redo restore the tree exactly", async () => {
  const path = fc.constantFrom("a", "b", "d", "d/a", "d/e/a", "n/日 本");
  const bytes = fc.uint8Array({ maxLength: 30, min: 9 }).map((array) => Buffer.from(array));
  const files = fc.record({ a: bytes, b: bytes, "d/a": bytes }, { requiredKeys: [] });
  const kind = fc.constantFrom("create", "edit", "remove", "move", "append", "wipe", "rename", "chmod", "link");
  const acts = fc.array(fc.tuple(kind, path, path), { minLength: 3, maxLength: 8 });
  const property = fc.asyncProperty(files, fc.boolean(), acts, async (start, git, list) => {
    const { project, workspace, create, edit, remove, move, command } = startTask(start, { git });
    const before = treeOf(project.root);
    const shell = (script) => command(`(${script}) 2>/dev/null || true`);
    for (const [name, one, other] of list) {
      const act = {
        create: () => create(one, "new\n"),
        edit: () => edit(one, /^/, "top\n"),
        remove: () => remove(one),
        move: () => move(one, other),
        append: () => shell(`mkdir -p "$(dirname '${one}')" && echo more >> '${one}'`),
        wipe: () => shell(`rm -r '${one}'`),
        // Like git, the journal does not see an empty folder that a command moves.
        rename: () => shell(`test -z "$(find '${one}' -type d -empty)" && mv '${one}' '${other}'`),
        chmod: () => shell(`test -f '${one}' && chmod +x '${one}'`),
        link: () => shell(`ln -s nowhere '${one}'`),
      }[name];
      await act().catch((error) => expect(error).toBeInstanceOf(Refusal));
    }
    await workspace.endTask();
    const onlyFiles = () => Object.entries(treeOf(project.root)).filter(([, entry]) => entry !== "folder");
    const after = onlyFiles();
    const plan = await travel(project);
    expect([plan?.left ?? [], plan?.log.record.irreversible ?? []]).toEqual([[], []]);
    expect(treeOf(project.root)).toEqual(before);
    await travel(project, "redo");
    expect(onlyFiles()).toEqual(after);
  });
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.RUNS ?? 20) });
});
