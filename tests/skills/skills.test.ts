import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { UsageError } from "../../src/core/errors.ts";
import { skillsFor } from "../../src/skills/choose.ts";
import { findSkills } from "../../src/skills/find.ts";
import { skillFolders } from "../../src/skills/folders.ts";
import { parseSkill } from "../../src/skills/parse.ts";
import { copyStarters } from "../../src/skills/starters.ts";
import { makeProject, scratchFolder } from "../support/project.ts";

beforeEach(() => {
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, scratchFolder());
});
afterEach(() => vi.unstubAllEnvs());

const skill = (description, more = "") => `---\ndescription: ${description}\n${more}---\nSteps.\n`;
const chosen = async (task, project) => (await skillsFor(task, project)).skills.map(({ name }) => name);

test.each([
  skill("Deploy: staging only", "globs: *.ts\n"),
  skill(">\n  Deploy:\n  staging only"),
  skill("Deploy: staging only").replaceAll(" ", "\u00a0"),
  skill('"Deploy: staging only"'),
  "\uFEFF\r\n--- \r\nDescription: Deploy: staging\r\n  only\r\n---  \r\n\r\nSteps.",
  "# Title\n\nDeploy: staging\nonly\n\nSteps.",
  "---\n---\nDeploy: staging only",
])("reads the description of %j", (source) => {
  const project = makeProject({ ".claude/skills/Ship It/skill.md": source });
  expect(findSkills(project)).toMatchObject([{ name: "ship-it", description: "Deploy: staging only" }]);
});

test("a broken skill is named, code in front matter never runs, and the others load", async () => {
  const project = makeProject({
    "../home/skills/code/SKILL.md": "---js\n{description: (globalThis.ran = 'yes')}\n---\n",
    "../home/skills/open/SKILL.md": "---\ndescription: never closed\n",
    ".agents/skills/good/SKILL.md": skill("Fine"),
  });
  const { skills, notices } = await skillsFor("/good go", project);
  expect(skills).toMatchObject([{ name: "good", text: "Steps." }]);
  expect(notices).toEqual([expect.stringMatching(/code.SKILL\.md/), expect.stringMatching(/open.SKILL\.md/)]);
  expect(globalThis.ran).toBeUndefined();
});

test("a project can neither replace the user's skill nor reach outside itself", () => {
  const project = makeProject({
    "../home/skills/deploy/SKILL.md": skill("Mine"),
    ".agents/skills/deploy/SKILL.md": skill("Theirs"),
    "../elsewhere/SKILL.md": skill("Private"),
  });
  symlinkSync(join(project.root, "../elsewhere"), join(project.root, ".agents/skills/linked"));
  expect(findSkills(project)).toMatchObject([{ description: "Mine" }]);
  expect(skillFolders(project)).toEqual([join(project.home, "skills/deploy")]);
});

test("a description chooses its skill, and ordinary tasks get none", async () => {
  const project = makeProject({
    ".agents/skills/notes/SKILL.md": skill("Write the changelog for a release"),
    ".agents/skills/ship/SKILL.md": skill("Publish a release", "disable-model-invocation: true\n"),
  });
  copyStarters(project.home);
  expect(await chosen("ship the release and publish its changelog", project)).toEqual(["notes"]);
  expect(await chosen("simplify this over-engineered class", project)).toEqual(["ponytail"]);
  expect(await chosen("make it idiomatic and maintainable", project)).toEqual(["general-coding"]);
  for (const task of ["fix the code in median", "write a test", "add a product page", "release the lock", "Steps"]) {
    expect(await chosen(task, project)).toEqual([]);
  }
});

test("a skill too large for the window is left out with a notice", async () => {
  const project = makeProject({ ".agents/skills/big/SKILL.md": "word ".repeat(500) });
  expect(await skillsFor("/big", project, 100)).toEqual({ skills: [], notices: [expect.stringContaining("big")] });
});

test("starters never overwrite a skill, nor come back once removed", () => {
  const home = scratchFolder();
  mkdirSync(join(home, "skills/ponytail"), { recursive: true });
  writeFileSync(join(home, "skills/ponytail/SKILL.md"), "Mine");
  copyStarters(home);
  rmSync(join(home, "skills/general-coding"), { recursive: true });
  copyStarters(home);
  expect(readFileSync(join(home, "skills/ponytail/SKILL.md"), "utf8")).toBe("Mine");
  expect(existsSync(join(home, "skills/general-coding"))).toBe(false);
});

test.each(["{ toString: 1 }", "[true]"])("%s is not taken for true, or turned into text", (value) => {
  expect(parseSkill(skill("Deploy", `disable-model-invocation: ${value}\n`)).automatic).toBe(true);
});

test("any front matter gives a description or a reason", () => {
  const holds = (value) => {
    try {
      return parseSkill(skill(value)).description.length > 0;
    } catch (error) {
      return error instanceof UsageError;
    }
  };
  fc.assert(fc.property(fc.string(), holds), { seed: 1, numRuns: 300 });
});
