import { expect, test } from "vitest";
import { freeai } from "../support/freeai.ts";
import { makeProject } from "../support/project.ts";

test("facts are remembered, listed, edited and forgotten", async () => {
  const project = makeProject();
  await freeai(project, ["remember", "use", "npm"]);
  await freeai(project, ["remember", "--global", "use tabs"]);
  await freeai(project, ["memory", "edit", "1", "use pnpm"]);
  expect((await freeai(project, ["memory", "forget", "use"])).stderr).toContain("2 facts match");
  expect((await freeai(project, ["memory"])).stdout).toMatch(
    /this project.*1\. use pnpm.*every project.*2\. use tabs/s,
  );
  await freeai(project, ["memory", "forget", "TABS"]);
  expect((await freeai(project, ["memory"])).stdout).not.toContain("tabs");
});

test("a fact may hold what looks like a flag", async () => {
  const project = makeProject();
  await freeai(project, ["remember", "test", "with", "-x", "first"]);
  expect((await freeai(project, ["memory"])).stdout).toContain("1. test with -x first");
});
