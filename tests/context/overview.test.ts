import { expect, test } from "vitest";
import { folderTree, projectOverview } from "../../src/context/overview.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { makeProject } from "../support/project.ts";

const many = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`src/folder${i % 30}/模块${i}.py`, ""]));

test("the overview says what the project is and where its code lives", async () => {
  const readme = "# Shop\n\n[![badge](a)](b)\n\nSells [hats](http://x)\nonline.\n";
  const project = makeProject({ "README.md": readme, "tests/test_a.py": "", "src/auth.py": "", ".env": "" });
  expect(await projectOverview(new Workspace(project))).toBe(
    "Sells hats online.\n3 files; code in python.\n./: README.md\nsrc/: auth.py\ntests/: test_a.py",
  );
});

test("the overview of a large project stays within a kilobyte", async () => {
  const overview = await projectOverview(new Workspace(makeProject({ ...many, "README.md": "说".repeat(900) })));
  expect(Buffer.byteLength(overview)).toBeLessThanOrEqual(1024);
  expect(overview).toContain("src/folder0/");
});

test("a tree is whole when small, and folded when large", async () => {
  const project = makeProject({ ...many, "a/b/c.py": "", "a/d.py": "", "../outside/e.py": "" });
  const workspace = new Workspace(project);
  expect(await folderTree(workspace, "a")).toBe("a/\n  b/\n    c.py\n  d.py");
  expect(await folderTree(workspace, "src")).toContain("  folder7/ (10 files)");
  expect(await folderTree(workspace, workspace.resolve("../outside"))).toMatch(/outside\/\n {2}e\.py$/);
});
