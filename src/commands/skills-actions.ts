import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, sep } from "node:path";
import { UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import { findSkills, skillName } from "../skills/find.ts";
import { ownSkills } from "../skills/folders.ts";
import { copyStarters } from "../skills/starters.ts";
import { fileNamed } from "../skills/user-text.ts";
import { renderTable } from "../ui/table.ts";
import type { Host } from "./host.ts";

const maxNameLength = 64;

export function listSkills({ project, terminal }: Host): void {
  copyStarters(project.home);
  const skills = findSkills(project, (problem) => terminal.note(printable(problem)));
  const short = (path: string) => path.replace(project.root + sep, "").replace(homedir() + sep, `~${sep}`);
  const rows = skills.map(({ name, folder, description }) =>
    [name, short(dirname(folder)), description].map(printable),
  );
  const columns = [{ title: "Skill" }, { title: "Source" }, { title: "Description", droppable: true }];
  terminal.print(
    rows.length > 0 ? renderTable(columns, rows, terminal.columns) : "No skills. Make one: freeai skills new NAME",
  );
}

export function newSkill({ project, terminal }: Host, typed: string, description: string): void {
  const name = skillName(typed);
  if (!name || name.length > maxNameLength || /[/\\]/.test(typed)) {
    throw new UsageError(
      `A skill's name is up to ${maxNameLength} letters, digits and hyphens, such as release-notes.`,
    );
  }
  const folder = join(ownSkills(project.home), name);
  const existing = fileNamed("SKILL.md", folder);
  if (existing) throw new UsageError(`${existing} exists already. Edit it, or choose another name.`);
  const file = join(folder, "SKILL.md");
  const fields = `name: ${name}\ndescription: ${JSON.stringify(description || name.replaceAll("-", " "))}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, `---\n${fields}\n---\n\nWrite the instructions here.\n`, { flag: "wx" });
  terminal.print(`Made ${file}. Its description decides which tasks get it.`);
}
