import { expect, test } from "vitest";
import { kindOfCheck } from "../../src/checks/check-kind.ts";
import { updateProjectState } from "../../src/config/project-state.ts";
import { call, nativeModel } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { assistantFor } from "../support/tasks.ts";

test.each([
  "cargo build --release",
  "cd web && npx tsc --noEmit",
  "go build ./... &&  go vet ./...",
  "CI=1 pnpm run build:types",
  "uv run python -m mypy src; .venv/bin/ruff check",
  "make -j4",
  "./gradlew --offline assemble",
])("%s runs no test", (command) => {
  expect(kindOfCheck(command)).toBe("build");
});

test.each([
  "cargo test",
  "npm run build && npm test",
  "npm run build-and-test",
  "make build test",
  "gcc a.c && ./a.out",
  "python3 -m pytest tests/mypy",
  "./gradlew assemble test",
  "./ci.sh",
])("%s may run one", (command) => {
  expect(kindOfCheck(command)).toBe("test");
});

test.each(["task", "project"])("a build that is mended is no test of the change, given for the %s", async (scope) => {
  const project = makeProject({ "a.js": "exports.a = (1\n" });
  const command = "node --check a.js";
  if (scope === "project") await updateProjectState(project, () => ({ test: command }));
  const replies = [
    call("plan", { steps: ["Edit a.js: close the bracket"] }),
    call("edit", { path: "a.js", old: "(1", new: "(1)" }),
    "Done.",
  ];
  const { run } = await assistantFor(project, replies, { model: nativeModel });
  const result = await run("close the bracket in a.js", { test: scope === "task" ? command : undefined });
  expect(result).toMatchObject({ status: "done", verdict: "not-checked", evidence: "compiles" });
});
