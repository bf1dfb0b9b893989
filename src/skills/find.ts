import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { skillSources } from "./folders.ts";
import { parseSkill, type SkillText } from "./parse.ts";
import { fileNamed, namesIn, readUserText } from "./user-text.ts";

export interface Skill extends SkillText {
  /** Its folder's name, as typed after a slash. */
  name: string;
  folder: string;
}

/** Every skill that can be used, by name. `notify` is told of each that cannot. */
export function findSkills(project: Project, notify?: (problem: string) => void): Skill[] {
  const skills = new Map<string, Skill>();
  for (const source of skillSources(project)) {
    for (const entry of namesIn(source)) {
      const name = skillName(entry);
      const folder = join(source, entry);
      const file = fileNamed("SKILL.md", folder);
      if (!file || !name || skills.has(name)) continue;
      try {
        skills.set(name, { name, folder, ...parseSkill(readUserText(file, project)) });
      } catch (error) {
        notify?.(`Skipped the skill ${file}: ${messageOf(error)}.`);
      }
    }
  }
  return [...skills.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function skillName(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).join("-");
}
