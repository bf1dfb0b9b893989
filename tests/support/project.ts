import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inject } from "vitest";
import { findProject } from "../../src/config/project.ts";

export function scratchFolder() {
  return mkdtempSync(join(inject("scratch"), "case-"));
}

/** A project with these files and an empty home of its own. With `git`, the files are its first commit. */
export function makeProject(files = {}, { git: isGit = false } = {}) {
  const base = scratchFolder();
  const root = join(base, "project");
  mkdirSync(root);
  const write = (path, content) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  };
  const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8", stdio: "pipe" });
  for (const [path, content] of Object.entries(files)) write(path, content);
  if (isGit) {
    git("init", "-q", "-b", "main");
    git("config", "user.name", "Test");
    git("config", "user.email", "test@example.com");
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", "Start");
  }
  return {
    ...findProject(root, join(base, "home")),
    write,
    git,
    read: (path) => readFileSync(join(root, path), "utf8"),
    bytes: (path) => readFileSync(join(root, path)),
    has: (path) => existsSync(join(root, path)),
  };
}
