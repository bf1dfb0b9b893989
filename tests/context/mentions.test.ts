import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findMentions } from "../../src/context/mentions.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { makeProject } from "../support/project.ts";

const names = ["src/x.py", "src/utils.py", "my notes.md", "cache/a.py", "types/a.ts", "app/[id]/(x)/page.tsx", "é.py"];
const project = makeProject(Object.fromEntries([...names, "../other/schema.py"].map((name) => [name, ""])));
const find = (task, from = project) => findMentions(task, from, new Workspace(from));
const file = (path, range) => ({ path, folder: false, ...range });

test.each([
  ["see @src/x.py.", [file("src/x.py")]],
  ["(@./src/x.py), and @src/x.py's tests?", [file("src/x.py")]],
  ["@src/x.py:10-40, please", [file("src/x.py", { startLine: 10, endLine: 40 })]],
  ["@src/x.py#L7", [file("src/x.py", { startLine: 7, endLine: 7 })]],
  ['read @"my notes.md":2-3!', [file("my notes.md", { startLine: 2, endLine: 3 })]],
  ["read '@my notes.md' or @my\\ notes.md", [file("my notes.md")]],
  ["@src/x.py,@é.py", [file("src/x.py"), file("é.py")]],
  ["修改@src/x.py的函数", [file("src/x.py")]],
  ["@app/[id]/(x)/page.tsx", [file("app/[id]/(x)/page.tsx")]],
  ["@utils.py", [file("src/utils.py")]],
  ["what is in @src/?", [{ path: "src", folder: true }]],
  ["tidy @src.", [{ path: "src", folder: true }]],
  ["@../other/schema.py", [file(join(project.root, "../other/schema.py").replaceAll("\\", "/"))]],
])("%s", async (task, mentions) => {
  expect(await find(task)).toEqual({ mentions, notices: [] });
});

test.each([
  "mail me@src/x.py or ann@example.com",
  "install @types/node and @scope/pkg@1.2",
  'use @property, @app.route("/") and @cache(size=2)',
  "add this:\n@cache\ndef f(): pass",
  "```\n@src/x.py\n```",
  "import from '@/components/Button.tsx', a @ b, @...",
])("no mention in: %s", async (task) => {
  expect(await find(task)).toEqual({ mentions: [], notices: [] });
});

test("a mistyped path gets a suggestion", async () => {
  expect((await find("fix @src/utlis.py.")).notices).toEqual([
    "@src/utlis.py was not found. Did you mean @src/utils.py?",
  ]);
  expect((await find("fix @src/missing_entirely.py")).notices).toEqual(["@src/missing_entirely.py does not exist."]);
});

test("a path counts from where freeai was started", async () => {
  expect((await find("@./x.py", { ...project, cwd: join(project.root, "src") })).mentions).toEqual([file("src/x.py")]);
});

test("a mention is found amid any text", async () => {
  const noise = fc.string({ unit: fc.constantFrom(..."@a.:(),\\é\0 \n") });
  await fc.assert(
    fc.asyncProperty(noise, noise, async (before, after) => {
      expect((await find(`${before}\n@src/x.py ${after}`)).mentions).toContainEqual(file("src/x.py"));
    }),
    { seed: 1 },
  );
});
