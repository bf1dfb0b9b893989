import type { TextFile } from "../core/change.ts";
import { Refusal, unlessRefused } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { filesHolding } from "../workspace/grep.ts";
import type { Workspace } from "../workspace/workspace.ts";

const mostFiles = 2000;

/** `home`, then every other text file of the project that holds the word. */
export async function holdersOf(
  word: string,
  home: TextFile,
  project: Project,
  workspace: Workspace,
): Promise<TextFile[]> {
  const paths = await filesHolding(project, { patterns: [word], fixed: true, word: true });
  if (paths.length > mostFiles) throw new Refusal(`"${word}" is in more than ${mostFiles} files: too many to rewrite.`);
  const files = [home];
  for (const path of paths.filter((path) => path !== home.path).sort()) {
    const file = await unlessRefused(workspace.read(path));
    if (file) files.push(file);
  }
  return files;
}
