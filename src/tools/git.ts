import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { type Action, defineTool, type ToolResult } from "../core/tool.ts";
import type { Shell } from "../shell/shell.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Committer, effectOf } from "./git-commit.ts";
import { literal, Repository } from "./git-repository.ts";

const schema = z.object({
  action: z.enum(["status", "diff", "log", "stage", "commit", "push", "pull", "init", "branch", "switch"]),
  paths: z.array(z.string()).optional(),
  message: z.string().optional(),
  branch: z.string().optional(),
});

export function gitTool(project: Project, workspace: Workspace, shell: Shell) {
  const repository = new Repository(project, shell);
  const committer = new Committer(repository, workspace);

  /** A change that undo cannot take back. */
  function changing(effects: Action["effects"], args: string[], summary: string): Action {
    return {
      effects,
      async run(signal) {
        const result = await repository.change(args, summary, signal);
        workspace.forgetListing();
        if (result.ok) workspace.noteIrreversible(`What git did: ${summary}.`);
        return result;
      },
    };
  }

  async function switching(branch: string, create: boolean): Promise<Action> {
    if (!/^[^\s-]\S*$/.test(branch)) throw new Refusal("Give the name of the branch as `branch`, with no spaces.");
    const effect = effectOf(create ? "branch" : "switch", await committer.hookConcerns());
    const args = ["switch", "--no-overwrite-ignore", ...(create ? ["--create"] : []), branch];
    return changing([effect], args, `switched to ${create ? "the new branch " : ""}${branch}`);
  }

  async function pushing(named: string | undefined): Promise<Action> {
    const { branch, remote, hasUpstream } = await repository.tracking(named);
    const concerns = await committer.hookConcerns();
    // A full refspec with no `+` cannot force, whatever the configuration says.
    const refspec = `refs/heads/${branch}:refs/heads/${branch}`;
    return changing(
      [{ kind: "push", remote, branch }, ...(concerns.length > 0 ? [effectOf("push", concerns)] : [])],
      [
        "push",
        "--no-follow-tags",
        "--recurse-submodules=no",
        ...(hasUpstream ? [] : ["--set-upstream"]),
        "--",
        remote,
        refspec,
      ],
      `pushed ${branch} to ${remote}`,
    );
  }

  async function pulling(): Promise<Action> {
    const { branch, remote, hasUpstream } = await repository.tracking();
    return changing(
      [effectOf("pull", await committer.hookConcerns()), { kind: "network", command: "git pull" }],
      ["pull", "--ff-only", "--no-rebase", "--no-autostash", ...(hasUpstream ? [] : ["--", remote, branch])],
      `pulled ${branch} from ${remote}`,
    );
  }

  return defineTool({
    name: "git",
    schema,
    async prepare({ action, paths: named = [], message, branch }) {
      if (action === "init") {
        if (repository.exists) throw new Refusal("This project is a git repository already.");
        return changing([effectOf("init", [])], ["init"], "made a new repository");
      }
      if (!repository.exists) throw new Refusal("This project is not a git repository. The init action makes it one.");
      const paths = named.filter(Boolean).map((path) => repository.pathOf(path));
      const reading = (args: string[]): Action => ({ effects: [], run: (signal) => repository.show(args, signal) });
      const only = ["--", ...paths.map(literal)];
      switch (action) {
        case "status":
          return reading(["status", "--short", "--branch", "--ignore-submodules=dirty", ...only]);
        case "diff":
          return { effects: [], run: (signal) => diff(repository, only, signal) };
        case "log":
          return reading(["log", "--max-count=20", "--date=short", "--format=%h %ad %an: %s", ...only]);
        case "stage":
          return committer.stage(paths);
        case "commit":
          return committer.commit(paths, message);
        case "branch":
          return branch ? switching(branch, true) : reading(["branch", "--all"]);
        case "switch":
          return switching(branch ?? "", false);
        case "push":
          return pushing(branch);
        case "pull":
          return pulling();
      }
    },
  });
}

/** Staged and unstaged changes together, and the names of new files. */
async function diff(repository: Repository, only: string[], signal: AbortSignal): Promise<ToolResult> {
  const git = await repository.reader();
  const hasCommits = (await git.raw(["rev-parse", "--quiet", "--verify", "HEAD"])) !== "";
  const flags = ["--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
  const compared = [...flags, hasCommits ? "HEAD" : "--cached", ...only];
  const shown = await repository.show(["diff", ...compared], signal);
  const result = { ...shown, printed: (await git.raw(["diff", "--stat", ...compared])).trimEnd() };
  const fresh = await git.raw([
    "ls-files",
    "-z",
    "--others",
    "--exclude-standard",
    "--directory",
    "--no-empty-directory",
    ...only,
  ]);
  return fresh
    ? { ...result, output: `${result.output}\nNew files: ${fresh.split("\0").slice(0, -1).join(", ")}` }
    : result;
}
