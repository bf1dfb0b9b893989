import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRules } from "../../src/context/rules.ts";
import { bansIn } from "../../src/context/rules-bans.ts";
import { makeProject } from "../support/project.ts";

test("rules come from every .freeai above the starting folder, then AGENTS.md rather than CLAUDE.md", () => {
  const project = makeProject({
    "../.freeai": "Outer",
    "web/.freeai": "\uFEFF# note\r\n\r\nInner  \r\n",
    "agents.md": "Agents",
    "CLAUDE.md": "Unused",
    "web/CLAUDE.md": "Claude",
  });
  const rules = readRules({ ...project, cwd: join(project.root, "web") }, 100);
  expect(rules).toMatchObject({ text: "Inner\nOuter\nClaude\nAgents", notices: [] });
});

test("a long file is cut with a notice, and its bans still hold", () => {
  const text = `${"Be kind.\n\n".repeat(99)}- **Never** edit\n  vendor/.\n- Do not edit docs/\n  unless asked.`;
  const rules = readRules(makeProject({ "AGENTS.md": text }), 20);
  expect(rules.notices).toEqual([expect.stringMatching(/AGENTS\.md.* 5 of 103 lines/)]);
  expect([rules.forbids("vendor/a.js"), rules.forbids("docs/a.md")]).toEqual([expect.any(String), undefined]);
});

test("a file in another encoding, or a link out of the project, is skipped with its reason", () => {
  const project = makeProject({ ".freeai": Buffer.from("\uFEFFBe kind", "utf16le"), "../private": "diary" });
  symlinkSync("../private", join(project.root, "AGENTS.md"));
  expect(readRules(project, 100)).toMatchObject({
    text: "",
    notices: [expect.stringContaining("UTF-8"), expect.stringContaining("out of the project")],
  });
});

const project = makeProject({ "migrations/1.sql": "" });
const forbids = (rule, path) => bansIn([rule], project).some((ban) => ban.covers(path));

test.each([
  ["never modify files in the migrations folder", "db/Migrations/1.sql", "src/migrations.py"],
  ["NEVER MODIFY FILES IN THE MIGRATIONS FOLDER.", "migrations/1.sql", "a.py"],
  ["Don’t touch `vendor/`, dist or any .lock files", "a/yarn.lock", "src/vendor.ts"],
  ["Do not edit, move or delete package-lock.json by hand", "package-lock.json", "package.json"],
  ["Do not delete or change ./src/gen/**", "src/gen/a/b.ts", "src/b.ts"],
  ["Never edit dist/, edit src/ instead", "dist/a.js", "src/a.js"],
  ["Never edit dist/ because it is built from src/", "dist/a.js", "src/a.js"],
  ["Never change docs/ except docs/faq.md", "docs/a.md", "docs/faq.md"],
  ["Never edit existing migrations", "migrations/1.sql", "migrations/2.sql"],
  ["Never modify migration files", "migrations/1.sql", "a.sql"],
  ["Use tabs. The legacy directory is read-only.", "legacy/a", "tabs"],
  ["*.pb.go files must not be changed", "api/a.pb.go", "api/a.go"],
  ["Leave the test files alone", "src/a.test.ts", "src/a.ts"],
  ["schema.sql is generated, do not edit it", "db/schema.sql", "db/a.sql"],
  ['No changes to "Old Notes/"', "Old Notes/a.md", "/outside/Old Notes/a.md"],
  ["Never touch src\\gen", "src/gen/a", "gen/a"],
  ["Never touch app/[id]/page.tsx", "app/[id]/page.tsx", "app/i/page.tsx"],
])("%j forbids %s but not %s", (rule, banned, free) => {
  expect([forbids(rule, banned), forbids(rule, free)]).toEqual([true, false]);
});

test.each([
  "Never change function signatures in src/api.py",
  "Do not edit src/api.py without adding a test",
  "Never use print in src/api.py",
  "Don't forget to update src/api.py",
  "You may modify src/api.py",
  "Never modify src/api.py imports",
  "Never write code in Python",
])("%j forbids no path", (rule) => {
  expect(forbids(rule, "src/api.py")).toBe(false);
});

test("no wording breaks the reader", () => {
  const holds = (text, path) => typeof forbids(`never edit ${text}`, path) === "boolean";
  fc.assert(fc.property(fc.string(), fc.string(), holds), { seed: 1, numRuns: 500 });
});
