import { expect, test } from "vitest";
import { freeai } from "../support/freeai.ts";
import { makeProject } from "../support/project.ts";

test("a new skill is listed beside the starters and the project's, and is never overwritten", async () => {
  const project = makeProject({ ".claude/skills/lint/SKILL.md": "Run the linter." });
  const skills = (...args) => freeai(project, ["skills", ...args], { env: { HOME: project.home } });
  expect((await skills("new", "deploy", "Deploy: staging")).code).toBe(0);
  expect((await skills("new", "deploy")).code).toBe(2);
  expect((await skills("new", "../out")).code).toBe(2);
  expect((await skills()).stdout).toMatch(/deploy.*Deploy: staging.*general-coding.*lint.*\.claude.skills.*ponytail/s);
});
