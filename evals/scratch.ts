import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { lock } from "proper-lockfile";
import { applyEdits } from "./edits.ts";
import { outputOf } from "./execute.ts";
import { packageFolder, VIRTUALENV } from "./packages.ts";
import type { Task } from "./tasks.ts";

const IGNORED = ["node_modules/", "__pycache__/", ".pytest_cache/", "dist/", "target/", "Cargo.lock"];

/** A fixed author and date give the one commit the same hash in every run. */
const GIT_ENVIRONMENT = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_SYSTEM: devNull,
  GIT_AUTHOR_NAME: "evals",
  GIT_AUTHOR_EMAIL: "evals@example.invalid",
  GIT_AUTHOR_DATE: "2025-01-01T00:00:00Z",
  GIT_COMMITTER_NAME: "evals",
  GIT_COMMITTER_EMAIL: "evals@example.invalid",
  GIT_COMMITTER_DATE: "2025-01-01T00:00:00Z",
};

export function git(cwd: string, ...args: string[]): Promise<string> {
  return outputOf(["git", ...args], { cwd, env: GIT_ENVIRONMENT });
}

/**
 * Lends an empty folder whose path depends only on the task, because paths reach the prompt and
 * a replay needs the same prompt. Two runs of one task therefore take turns.
 */
export async function withScratch<T>(task: Task, use: (scratch: string) => Promise<T>): Promise<T> {
  const scratch = join(tmpdir(), "freeai-evals", task.id);
  mkdirSync(dirname(scratch), { recursive: true });
  const release = await lock(scratch, { realpath: false, stale: 60_000, retries: { forever: true, maxTimeout: 1000 } });
  try {
    rmSync(scratch, { recursive: true, force: true });
    mkdirSync(scratch);
    return await use(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
    await release();
  }
}

/** Lays out under `parent` the project in which the task starts, and returns its path. */
export async function layOut({ repository, seed }: Task, parent: string): Promise<string> {
  const project = join(parent, repository.name);
  mkdirSync(project, { recursive: true });
  if (repository.source) {
    const cached = packageFolder(repository.source);
    if (!existsSync(cached)) throw new Error("A package is not in the cache. Run with --prepare first.");
    cpSync(cached, project, { recursive: true, verbatimSymlinks: true });
  }
  const edits = [...repository.setup, ...seed];
  if (!repository.source && edits.length === 0) return project;

  applyEdits(project, [...edits, { path: ".gitignore", append: `\n${IGNORED.join("\n")}\n` }]);
  await git(project, "init", "--initial-branch=main");
  await git(project, "add", "--all");
  await git(project, "commit", "--message=Initial commit");
  return project;
}

/** A developer's shell in the project: offline, virtualenv active, the package importable. */
export function environmentFor(project: string): NodeJS.ProcessEnv {
  // npx passes on this repository's npm settings and tools, which are not the project's.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"));
  const path = (process.env.PATH ?? "").split(delimiter).filter((entry) => !entry.includes("node_modules"));
  return {
    ...Object.fromEntries(inherited),
    PATH: [join(VIRTUALENV, "bin"), ...path].join(delimiter),
    VIRTUAL_ENV: VIRTUALENV,
    PYTHONPATH: [project, join(project, "src")].join(delimiter),
    PYTHONDONTWRITEBYTECODE: "1",
    PYTHONHASHSEED: "0",
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
    CARGO_NET_OFFLINE: "true",
    GOPROXY: "off",
  };
}
