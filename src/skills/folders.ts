import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Project } from "../core/project.ts";
import { namesIn } from "./user-text.ts";

export const ownSkills = (home: string) => join(home, "skills");
const sharedSkills = (folder: string) => [".agents", ".claude"].map((name) => join(folder, name, "skills"));
const userSources = (project: Project) => [ownSkills(project.home), ...sharedSkills(homedir())];

/** The folders that hold skills. The user's come first, so that a cloned repository cannot replace one of them. */
export function skillSources(project: Project): string[] {
  return [...new Set([...userSources(project), ...sharedSkills(project.root)])];
}

/** The user's skills, whose files the model may read. A project's skills open nothing beyond the project. */
export function skillFolders(project: Project): string[] {
  return userSources(project)
    .flatMap((source) => namesIn(source).map((name) => join(source, name)))
    .filter((folder) => existsSync(folder))
    .map((folder) => realpathSync.native(folder));
}
