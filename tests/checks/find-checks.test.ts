import { execSync } from "node:child_process";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { findChecks } from "../../src/checks/find-checks.ts";
import { updateProjectState } from "../../src/config/project-state.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { makeProject, scratchFolder } from "../support/project.ts";

afterEach(() => vi.unstubAllEnvs());

/** The checks as "folder$ command", on a machine that has only `programs`. */
async function checksFor(files, paths, programs = ["npm", "node", "python3"]) {
  const project = makeProject(files);
  const workspace = new Workspace(project);
  await workspace.files();
  const bin = join(scratchFolder(), "bin");
  mkdirSync(bin);
  for (const name of programs) {
    writeFileSync(join(bin, name), "");
    chmodSync(join(bin, name), 0o755);
  }
  vi.stubEnv("PATH", bin);
  const checks = await findChecks(project, workspace, paths);
  vi.unstubAllEnvs();
  return checks.map(({ cwd, command, kind }) => `${cwd}$ ${command}${kind === "build" ? " (build)" : ""}`);
}

const manifest = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest });
const vitest = { "package.json": manifest({ test: "vitest run" }), "node_modules/.bin/vitest": "" };
const unittest = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n";

test("the related test comes before the whole suite", async () => {
  expect(await checksFor({ ...vitest, "tests/cart.test.ts": "", "tests/tax.test.ts": "" }, ["src/cart.ts"])).toEqual([
    "$ npm test -- tests/cart.test.ts",
    "$ npm test",
  ]);
});

test("a monorepo uses the nearest package that has tests, with its own package manager", async () => {
  const files = {
    ...vitest,
    "pnpm-lock.yaml": "",
    "packages/a/package.json": `\uFEFF${manifest({ test: "node --test test/" })}`,
    "packages/a/test/x.js": "",
    "packages/b/package.json": manifest({ build: "node build.js" }),
  };
  expect(await checksFor(files, ["packages/a/x.js", "packages/b/y.js"], ["pnpm", "node"])).toEqual([
    "packages/a$ node --test test/x.js",
    "packages/a$ pnpm test",
    "$ pnpm test",
  ]);
});

test.each([
  ["npm's placeholder", { "package.json": manifest({ test: 'echo "Error: no test specified" && exit 1' }) }],
  ["a runner that is not installed", { "package.json": manifest({ test: "npm run unit", unit: "jest" }) }],
  ["missing dependencies", { "package.json": manifest({ test: "node t.js" }, { dependencies: { a: "1" } }) }],
  ["a watcher", { ...vitest, "package.json": manifest({ test: "vitest --watch" }) }],
  ["a broken manifest", { "package.json": "[1, " }],
  ["another language's tests", { "test_a.py": unittest }],
  [
    "tests that import a missing package",
    {
      "package.json": manifest({ test: "node test.js" }, { devDependencies: { tape: "1" } }),
      "test.js": "require('tape')",
    },
  ],
])("offers nothing for %s", async (_, files) => {
  expect(await checksFor(files, ["a.js"])).toEqual([]);
});

test("offers nothing when only docs change", async () => {
  expect(await checksFor(vitest, ["README.md", "docs/a.rst"])).toEqual([]);
});

test.each([
  [{ ...vitest }, [], [], ["$ npm test"]],
  [{ ...vitest }, ["config.json"], [], ["$ npm test"]],
  [{ "a.test.js": "require('node:test')" }, ["a.js"], [], ["$ node --test a.test.js"]],
  [
    { "package.json": "{}", "tsconfig.json": "{}", "node_modules/.bin/tsc": "" },
    ["a.ts"],
    [],
    ["$ npx --no-install tsc --noEmit (build)"],
  ],
  [
    { "tests/test_a.py": unittest },
    ["a.py"],
    ["python3"],
    ["$ python3 -B -m unittest tests/test_a.py", "$ python3 -B -m unittest discover -s tests"],
  ],
  [{ "test_b.py": "def test_b(): pass" }, ["a.py"], ["python3"], []],
  [{ "test_b.py": "def test_b(): pass" }, ["a.py"], ["python3", "pytest"], ["$ python3 -B -m pytest"]],
  [{ "test_a.py": "assert 1" }, ["a.py"], ["python3", "pytest"], ["$ python3 -B test_a.py"]],
  [
    { ".venv/pyvenv.cfg": "", ".venv/bin/python": "", ".venv/bin/pytest": "", "api/setup.py": "", "api/test_b.py": "" },
    ["api/a.py"],
    ["python3"],
    ["api$ ../.venv/bin/python -B -m pytest"],
  ],
  [{ "go.mod": "", "x/a_test.go": "" }, ["x/a.go"], ["go"], ["$ go test ./x", "$ go test ./..."]],
  [{ "go.mod": "" }, ["a.go"], ["go"], ["$ go vet ./... (build)"]],
  [{ "go.mod": "", "a_test.go": "" }, ["a.go"], [], []],
  [{ "c/Cargo.toml": "" }, ["c/src/lib.rs"], ["cargo"], ["c$ cargo test --offline"]],
  [
    { "pom.xml": "", "src/test/java/CartTest.java": "" },
    ["src/main/java/Cart.java"],
    ["mvn"],
    ["$ mvn --offline --batch-mode test -Dtest=CartTest", "$ mvn --offline --batch-mode test"],
  ],
  [{ gradlew: "", "a/build.gradle": "", "a/src/test/T.kt": "" }, ["a/A.kt"], [], ["a$ ../gradlew --offline test"]],
  [{ "App.csproj": "" }, ["A.cs"], ["dotnet"], ["$ dotnet build --no-restore (build)"]],
  [{ Gemfile: "", "spec/b_spec.rb": "" }, ["lib/a.rb"], ["bundle"], ["$ bundle exec rspec"]],
  [{ "phpunit.xml": "", "vendor/bin/phpunit": "", "BTest.php": "" }, ["A.php"], [], ["$ vendor/bin/phpunit"]],
  [{ Makefile: "all:\r\ntest: all\r\n" }, ["a.c"], ["make"], ["$ make test"]],
  [{ Makefile: "deploy:\n" }, ["a.py"], ["make"], []],
  [{ Makefile: "serve:\n" }, ["index.html"], ["make"], []],
])("finds the checks of %j for %j", async (files, paths, programs, expected) => {
  expect(await checksFor(files, paths, programs)).toEqual(expected);
});

test("a file's name stays one word of the command", async () => {
  const name = "-it's $(touch made) a";
  const project = makeProject({ [`${name}.test.js`]: "require('assert'); console.log('ran')" });
  const [check] = await findChecks(project, new Workspace(project), [`${name}.js`]);
  expect(execSync(check.command, { cwd: project.root, encoding: "utf8" })).toBe("ran\n");
  expect(project.has("made")).toBe(false);
});

test("the user's own check replaces the search", async () => {
  const project = makeProject(vitest);
  await updateProjectState(project, () => ({ test: "./ci" }));
  expect(await findChecks(project, new Workspace(project), ["a.ts"])).toMatchObject([{ command: "./ci", cwd: "" }]);
  await updateProjectState(project, () => ({ test: "None" }));
  expect(await findChecks(project, new Workspace(project), ["a.ts"])).toEqual([]);
});
