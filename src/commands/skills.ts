import type { AddCommand } from "./host.ts";

export const addSkills: AddCommand = (program, host) => {
  const actions = () => import("./skills-actions.ts");
  const skills = program.command("skills").description("list your skills, or make a new one");
  skills
    .command("list", { isDefault: true })
    .description("list the skills and where each comes from")
    .action(async () => (await actions()).listSkills(host));
  skills
    .command("new <name> [description...]")
    .alias("create")
    .description("make a skill to fill in")
    .action(async (name: string, words: string[]) => (await actions()).newSkill(host, name, words.join(" ")));
};
