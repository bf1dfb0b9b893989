import { chmodSync, linkSync, lstatSync, mkdirSync, renameSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { maskSecrets } from "../../src/code/secrets.ts";
import { Refusal } from "../../src/core/errors.ts";
import { scratchFolder } from "../support/project.ts";
import { openWorkspace, startTask, travel, treeOf } from "../support/workspace.ts";

test("UTF-16 is read as text and stays UTF-16", async () => {
  const { project, workspace, edit } = startTask({ "a.txt": Buffer.from("\ufeffé\r\nb\r\n", "utf16le") });
  expect(await workspace.read("a.txt")).toEqual({ path: "a.txt", text: "é\nb\n" });
  await edit("a.txt", "b", "日");
  expect(project.bytes("a.txt")).toEqual(Buffer.from("\ufeffé\r\n日\r\n", "utf16le"));
});

test("a new file holds exactly the text given, fences and all", async () => {
  const { project, create } = startTask();
  const text = '# Use\n```json\n{"name":"delete"}\n```\n\n```bat\necho $& $1\r\n```';
  await create("docs/README.md", text);
  expect(project.read("docs/README.md")).toBe(text);
});

test("the mode and both kinds of link survive an edit, a move and their undo", async () => {
  const { project, workspace, edit, move } = startTask({ "run.sh": "old\n", "shared.txt": "a long old line\n" });
  const at = (path) => join(project.root, path);
  chmodSync(at("run.sh"), 0o770);
  symlinkSync("run.sh", at("link"));
  linkSync(at("shared.txt"), at("twin.txt"));
  const before = treeOf(project.root);

  await edit("link", "old", "new");
  await edit("shared.txt", "a long old", "new");
  await workspace.endTask();
  workspace.beginTask("t2", "Another");
  await move("shared.txt", "moved.txt");
  expect(treeOf(project.root)).toMatchObject({ link: "-> run.sh", "run.sh": "100770 new\n" });
  expect(project.read("twin.txt")).toBe("new line\n");
  expect(statSync(at("moved.txt")).ino).toBe(statSync(at("twin.txt")).ino);

  await workspace.endTask();
  await travel(project);
  await travel(project);
  expect(treeOf(project.root)).toEqual(before);
  expect(statSync(at("shared.txt")).ino).toBe(statSync(at("twin.txt")).ino);
});

test("deleting a link removes the link, not what it leads to", async () => {
  const { project, workspace, remove } = startTask({ "real.txt": "x\n" });
  symlinkSync("real.txt", join(project.root, "link"));
  await remove(await workspace.locateEntry("link"));
  expect(Object.keys(treeOf(project.root))).toEqual(["real.txt"]);
  await workspace.undoTask();
  expect(lstatSync(join(project.root, "link")).isSymbolicLink()).toBe(true);
});

test("a file that changed after the model saw it must be read again", async () => {
  const { project, workspace, edit } = startTask({ a: "one\n" });
  workspace.markSeen(await workspace.read("a"));
  await edit("a", "one", "two");
  await edit("a", "two", "three");
  project.write("a", "mine\n");
  await expect(workspace.readForEdit("a")).rejects.toThrow(/Read it again/);
  workspace.markSeen(await workspace.read("a"));
  expect((await workspace.readForEdit("a")).text).toBe("mine\n");
});

test("if one file changed while approval was pending, none is written", async () => {
  const { project, workspace } = startTask({ a: "a\n", b: "mine\n" });
  const before = treeOf(project.root);
  const applying = workspace.apply([
    { path: "a", kind: "edit", before: "a\n", after: "A\n" },
    { path: "new/c", kind: "create", before: "", after: "c\n" },
    { path: "b", kind: "edit", before: "b\n", after: "B\n" },
  ]);
  await expect(applying).rejects.toThrow(/b has changed/);
  expect(treeOf(project.root)).toEqual(before);
});

test("a change in the last moment rolls back the files that had landed", async () => {
  const { project, workspace } = startTask({ a: "a\n", b: "b\n" });
  const applying = workspace.apply([
    { path: "a", kind: "edit", before: "a\n", after: "A\n" },
    { path: "new/c", kind: "create", before: "", after: "c\n" },
    { path: "b", kind: "edit", before: "b\n", after: "B\n" },
  ]);
  project.write("b", "mine\n");
  const before = treeOf(project.root);
  await expect(applying).rejects.toThrow(Refusal);
  expect(treeOf(project.root)).toEqual(before);
  expect(await workspace.changes()).toEqual([]);
});

test("of two instances that edit one file at once, one wins and the other is refused", async () => {
  const { project, edit } = startTask({ a: "a\nb\n" });
  const outcomes = await Promise.allSettled([edit("a", "a", "A"), openWorkspace(project).edit("a", "b", "B")]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(project.read("a")).toBe(outcomes[0].status === "fulfilled" ? "A\nb\n" : "a\nB\n");
});

test("refuses git's folder, freeai's home, forbidden paths, read-only files and taken names", async () => {
  const forbids = (path) => (path.startsWith("vendor/") ? "never edit vendor/" : undefined);
  const { project, create, edit, move } = startTask({ a: "a", locked: "x", "vendor/v": "v" }, { git: true, forbids });
  chmodSync(join(project.root, "locked"), 0o444);
  const before = treeOf(project.root);
  for (const path of [".git/hooks/pre-commit", "sub/.GIT/config", "sub/.git"]) {
    await expect(create(path, "x")).rejects.toThrow(/belongs to git/);
  }
  await expect(create(join(project.home, "config.json"), "{}")).rejects.toThrow(/own home/);
  await expect(create("vendor/new", "x")).rejects.toThrow(/never edit vendor/);
  await expect(move("vendor/v", "v")).rejects.toThrow(/never edit vendor/);
  await expect(edit("locked", "x", "y")).rejects.toThrow(/read-only/);
  await expect(create("a", "x")).rejects.toThrow(/already exists/);
  await expect(move("a", "a")).rejects.toThrow(/already exists/);
  await expect(create("a/b", "x")).rejects.toThrow(/a is a file/);
  expect(treeOf(project.root)).toEqual(before);
});

test("a path is judged by where its links lead, at the moment of writing", async () => {
  const { project, workspace, create } = startTask();
  const outside = scratchFolder();
  symlinkSync(join(outside, "new.txt"), join(project.root, "dangling"));
  expect(workspace.resolve("dangling")).toBe(join(outside, "new.txt"));
  expect(workspace.resolve("./x/../..y")).toBe("..y");

  mkdirSync(join(project.root, "src"));
  const path = workspace.resolve("src/a.txt");
  renameSync(join(project.root, "src"), join(project.root, "old"));
  symlinkSync(outside, join(project.root, "src"));
  await expect(create(path, "x")).rejects.toThrow(/leads to/);
  expect(treeOf(outside)).toEqual({});
});

test("a mask is never written in place of a secret", async () => {
  const text = `key = "ghp_${"a1".repeat(18)}"\n`;
  const { project, workspace } = startTask({ a: text });
  const applying = workspace.apply([{ path: "a", kind: "replace", before: text, after: maskSecrets(text) }]);
  await expect(applying).rejects.toThrow(/hidden from you/);
  expect(project.read("a")).toBe(text);
});

test("revert restores the exact bytes, but not over a later change", async () => {
  const original = Buffer.from("caf\xe9\r\nb\n", "latin1");
  const { project, workspace, edit } = startTask({ a: original });
  await (await edit("a", /.*\n/, "")).revert();
  expect(project.bytes("a")).toEqual(original);
  expect(await workspace.changes()).toEqual([]);

  const { revert } = await edit("a", "b", "c");
  project.write("a", "mine");
  await expect(revert()).rejects.toThrow(Refusal);
  expect(project.read("a")).toBe("mine");
});

test("a task's changes are its net effect, without the text of secrets", async () => {
  const { workspace, edit, create, remove, move } = startTask({ a: "1", b: "b", c: "c", ".env": "K=1" });
  await edit("a", "1", "2");
  await edit("a", "2", "3");
  await create("scratch", "x");
  await remove("scratch");
  await remove("b");
  await move("c", "d");
  await move("d", "e");
  await edit(".env", "1", "2");
  expect(await workspace.changes()).toEqual([
    { path: "a", kind: "edit", before: "1", after: "3" },
    { path: "b", kind: "delete", before: "b", after: "" },
    { path: "e", from: "c", kind: "move", before: "c", after: "c" },
    { path: ".env", kind: "edit", before: "", after: "" },
  ]);
});

test("knows which touched files also hold the user's uncommitted work", async () => {
  const files = { clean: "1", "[dirty]": "1", staged: "1", later: "1", lock: "1" };
  const { project, workspace, edit, command } = startTask(files, { git: true });
  project.write("[dirty]", "1 mine");
  project.write("staged", "1 mine");
  project.git("add", "staged");
  for (const path of ["clean", "[dirty]", "later"]) await edit(path, "1", "2");
  await edit("clean", "2", "3");
  await command("echo 2 >> lock; echo 2 >> staged; echo 4 >> clean");
  project.write("later", "mine");
  const dirty = Object.fromEntries(workspace.touched().map(({ path, wasDirty }) => [path, wasDirty]));
  expect(dirty).toEqual({ clean: false, "[dirty]": true, staged: true, later: true, lock: false });
});
