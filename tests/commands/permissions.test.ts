import { expect, test } from "vitest";
import { readProjectState, updateProjectState } from "../../src/config/project-state.ts";
import { freeai } from "../support/freeai.ts";
import { makeProject } from "../support/project.ts";

test("grants are listed, and revoked by number, by text or all at once", async () => {
  const project = makeProject();
  await updateProjectState(project, () => ({ grants: ["edit:**", "shell:npm test", "network:make", "git"] }));
  expect((await freeai(project, ["permissions"])).stdout).toContain("1. edit:**\n2. shell:npm test\n");
  await freeai(project, ["permissions", "revoke", "1"]);
  await freeai(project, ["permissions", "revoke", "shell:npm", "test"]);
  expect(await freeai(project, ["permissions", "revoke", "7"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no grant "7"'),
  });
  expect(readProjectState(project).grants).toEqual(["network:make", "git"]);
  await freeai(project, ["permissions", "revoke", "--all"]);
  expect((await freeai(project, ["permissions"])).stdout).toContain("Nothing is always allowed");
});
