import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FileStatusResult } from "simple-git";
import { isSecretPath } from "../code/secrets.ts";
import type { Effect } from "../core/effect.ts";
import { Refusal } from "../core/errors.ts";
import { firstFew } from "../core/first-few.ts";
import { isAtOrUnder } from "../core/paths.ts";
import type { Action } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { literal, type Repository } from "./git-repository.ts";

interface Selection {
  files: FileStatusResult[];
  /** Uncommitted files that stay out. */
  left: string[];
  concerns: string[];
}

const maxNames = 12;
const hookManagerFile =
  /^(\.husky\/|\.githooks\/|\.?lefthook[\w.-]*$|\.pre-commit-config\.ya?ml$|\.lintstagedrc|lint-staged\.config)/;

/** Stages and commits what freeai changed, and anything else only when it is named and the user agrees. */
export class Committer {
  /** The user's own files that they agreed to stage, which the next commit therefore holds. */
  private readonly agreed = new Set<string>();

  constructor(
    private readonly repository: Repository,
    private readonly workspace: Workspace,
  ) {}

  async stage(paths: string[]): Promise<Action> {
    const { files, concerns } = await this.select(paths);
    return {
      effects: [effectOf("stage", concerns)],
      run: async (signal) => {
        // git does not find a file whose deletion is staged already.
        const unstaged = files.filter(({ working_dir }) => working_dir !== " ");
        const summary = `staged ${listOf(files.map(({ path }) => path))}`;
        const result = unstaged.length
          ? await this.repository.change(["add", ...this.pathspecs(unstaged)], summary, signal)
          : { ok: true, output: summary, summary };
        if (result.ok) for (const { path } of files) this.agreed.add(path);
        return result;
      },
    };
  }

  async commit(paths: string[], message: string | undefined): Promise<Action> {
    if (!message?.trim()) throw new Refusal("Give a message for the commit.");
    const { files, left, concerns } = await this.select(paths);
    const fresh = files.filter(({ index }) => index === "?");
    return {
      effects: [effectOf("commit", [...concerns, ...(await this.hookConcerns())])],
      run: async (signal) => {
        const git = (args: string[], chosen: FileStatusResult[], until = signal) =>
          this.repository.change(
            [...args, ...this.pathspecs(chosen)],
            `committed ${listOf(files.map(({ path }) => path))}`,
            until,
          );
        let committed = false;
        try {
          if (fresh.length > 0) await git(["add", "--intent-to-add"], fresh);
          // --only builds the commit from these files alone, and leaves the rest of the index as it is.
          const result = await git(["commit", "--only", `--message=${message}`], files);
          committed = result.ok;
          if (!committed)
            return { ...result, output: `${result.output} Nothing was committed, and the edits are kept.` };
          this.agreed.clear();
          this.workspace.noteIrreversible(`The commit "${message.split("\n")[0]}".`);
          return left.length ? { ...result, output: `${result.output}\nLeft uncommitted: ${listOf(left)}` } : result;
        } finally {
          if (!committed && fresh.length > 0) await git(["reset", "--quiet"], fresh, new AbortController().signal);
        }
      },
    };
  }

  /** Hooks run outside the sandbox, so one that freeai changed would be the model's code running free. */
  async hookConcerns(): Promise<string[]> {
    const places = await this.repository.hooks();
    const isHook = (path: string) => hookManagerFile.test(path) || places.some((place) => isAtOrUnder(path, place));
    const hooks = this.workspace
      .touched()
      .map(({ path }) => path)
      .filter(isHook);
    return hooks.length ? [`freeai changed ${listOf(hooks)}, which git will run outside the sandbox.`] : [];
  }

  private async select(paths: string[]): Promise<Selection> {
    const git = await this.repository.reader();
    const { files: dirty } = await git.status(["--no-renames"]);
    if (dirty.length === 0) throw new Refusal("There are no uncommitted changes.");
    const touched = new Map(this.workspace.touched().map(({ path, wasDirty }) => [path, wasDirty]));
    const isOurs = ({ path }: FileStatusResult) => touched.has(path) || this.agreed.has(path);
    const chosenBy = (named: string) => {
      const exact = dirty.filter(({ path }) => path === named);
      const inside = dirty.filter(({ path }) => named === "." || path.startsWith(`${named}/`));
      // Models write "." out of habit. It takes in the user's work only where freeai has none.
      const ours = inside.filter(isOurs);
      return [...exact, ...(ours.length > 0 ? ours : inside.filter(({ path }) => !isSecretPath(path)))];
    };
    const files = [...new Set(paths.length > 0 ? paths.flatMap(chosenBy) : dirty.filter(isOurs))];
    const chosen = new Set(files);
    const left = dirty.filter((file) => !chosen.has(file)).map(({ path }) => path);
    if (files.length === 0) {
      const lead = paths.length > 0 ? "Those paths have no changes." : "You have changed nothing that is uncommitted.";
      throw new Refusal(`${lead} Only if the user asked to commit their own work, give its paths: ${listOf(left)}`);
    }
    const users = files.map(({ path }) => path).filter((path) => touched.get(path) !== false && !this.agreed.has(path));
    return {
      files,
      left,
      concerns: users.length ? [`This includes your own uncommitted work in ${listOf(users)}.`] : [],
    };
  }

  /** Through a file, since a command line holds only so many names. */
  private pathspecs(files: FileStatusResult[]): string[] {
    const list = join(this.repository.shell.temp, "pathspecs");
    writeFileSync(list, files.map(({ path }) => `${literal(path)}\0`).join(""));
    return [`--pathspec-from-file=${list}`, "--pathspec-file-nul"];
  }
}

export function effectOf(action: string, concerns: string[]): Effect {
  return { kind: "git", action, concern: concerns.join(" ") || undefined };
}

const listOf = (paths: string[]) => firstFew(paths, maxNames);
