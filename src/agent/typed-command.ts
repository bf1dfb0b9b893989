import { posix } from "node:path";
import { findChecks } from "../checks/find-checks.ts";
import { isRunnableTest, testsAbout } from "../checks/related-tests.ts";
import { quoted } from "../checks/toolchain.ts";
import { definitionsOf } from "../code/definitions.ts";
import { regExpOf } from "../context/cues.ts";
import { pathsNamedIn } from "../context/named-paths.ts";
import { unlessRefused } from "../core/errors.ts";
import type { Step } from "../core/plan.ts";
import type { Task } from "./context.ts";

/** The one step of a request that only asks for a command: `git status`, or "run the tests". It needs no model. */
export async function typedCommand(task: Task): Promise<Step | undefined> {
  if (task.options.steps || task.options.plan === "none") return undefined;
  const request = task.request.trim();
  const { line, quotation } = regExpOf("typed_command").exec(request)?.groups ?? {};
  const command = line ?? quotation ?? (await testCommand(task, request)) ?? (await scriptCommand(task, request));
  return command ? { action: "shell", command } : undefined;
}

async function testCommand({ project, workspace, options }: Task, request: string): Promise<string | undefined> {
  const words = regExpOf("running_tests").exec(request)?.groups;
  if (!words) return undefined;
  const subject = words.before ?? words.after;
  if (!subject && options.test) return options.test;
  const paths = subject ? testsNamed(subject, await workspace.files()) : [];
  if (subject && paths.length === 0) return undefined;
  const [check] = await findChecks(project, workspace, paths);
  if (check?.kind !== "test") return undefined;
  return check.cwd ? `cd ${quoted(check.cwd)} && ${check.command}` : check.command;
}

/** "Run lint", where the project has a script or a target of that name. */
async function scriptCommand({ workspace }: Task, request: string): Promise<string | undefined> {
  const name = regExpOf("running_script").exec(request)?.groups?.name;
  if (!name) return undefined;
  const read = async (path: string) => (await unlessRefused(workspace.read(path))) ?? { path, text: "" };
  const keys = await definitionsOf(await read("package.json"));
  if (keys.some(({ symbol }) => symbol === `scripts.${name}`)) return `npm run ${name}`;
  return `\n${(await read("Makefile")).text}`.includes(`\n${name}:`) ? `make ${name}` : undefined;
}

function testsNamed(subject: string, files: string[]): string[] {
  const named = pathsNamedIn(subject, files).existing.map(({ path }) => path);
  return (named.some(isRunnableTest) ? named : testsAbout(posix.basename(subject), files)).slice(0, 1);
}
