import { isAbsolute } from "node:path";
import type { Project } from "../core/project.ts";
import { currentContents, type FileState, sameBytes } from "./contents.ts";
import { GitError, runGit, splitAtNul } from "./git.ts";
import type { Step } from "./journal/steps.ts";

/** Beyond this, naming the paths costs git more than looking at them all. */
const maxNamedPaths = 100;

/** Which files freeai has changed, and whether they also hold uncommitted work of the user's. */
export class Touched {
  private readonly files = new Map<string, { left: FileState | null; wasDirty: boolean }>();

  constructor(private readonly project: Project) {}

  list(): { path: string; wasDirty: boolean }[] {
    return [...this.files].map(([path, { left, wasDirty }]) => ({
      path,
      wasDirty: wasDirty || !sameBytes(currentContents(this.project.root, path), left),
    }));
  }

  /** Asks git about files that are about to change. */
  async dirtyAmong(steps: Step[]): Promise<Set<string>> {
    const paths = steps.filter((step) => !this.isAllOurs(step) && !isAbsolute(step.path)).map(({ path }) => path);
    if (!this.project.isGit || paths.length === 0) return new Set();
    const named = paths.length > maxNamedPaths ? [] : paths.map((path) => `:(literal)${path}`);
    try {
      const status = await runGit(this.project.root, [
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "-uall",
        "--",
        ...named,
      ]);
      return new Set(splitAtNul(status).map((line) => line.slice(3)));
    } catch (error) {
      if (error instanceof GitError) return new Set(paths);
      throw error;
    }
  }

  add(steps: Step[], dirty: Set<string>): void {
    for (const step of steps) {
      this.files.set(step.path, { left: step.after, wasDirty: dirty.has(step.path) && !this.isAllOurs(step) });
    }
  }

  private isAllOurs({ path, before }: Step): boolean {
    const known = this.files.get(path);
    return known !== undefined && !known.wasDirty && sameBytes(known.left, before);
  }
}
