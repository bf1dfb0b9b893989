import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { readDefaults } from "../config/defaults.ts";
import { readOnlyGitEnv, runGit } from "../workspace/git.ts";

/**
 * Variables for a git that only reads: it runs no program of the repository's, and takes secret files for binary, so
 * that no diff or search shows their lines, even through a pipe that drops the file's name.
 */
export async function readingGitEnvironment(
  folder: string,
  temp: string,
  revealed: string[],
): Promise<Record<string, string>> {
  const [env, usersOwn] = await Promise.all([readOnlyGitEnv(folder), usersAttributes(folder)]);
  const { names, paths, exceptions } = readDefaults<Record<"names" | "paths" | "exceptions", string[]>>("secrets");
  const lines = (globs: string[], attribute: string) =>
    globs.flatMap(withoutBraces).map((glob) => `**/${glob.replace(/\+\(.*\)/, "*")} ${attribute}`);
  const attributes = join(temp, "git-attributes");
  writeFileSync(
    attributes,
    [usersOwn, ...lines([...names, ...paths], "-diff"), ...lines([...exceptions, ...revealed], "!diff")].join("\n"),
  );
  const count = Number(env.GIT_CONFIG_COUNT);
  return {
    ...env,
    GIT_CONFIG_COUNT: String(count + 1),
    [`GIT_CONFIG_KEY_${count}`]: "core.attributesFile",
    [`GIT_CONFIG_VALUE_${count}`]: attributes,
  };
}

async function usersAttributes(folder: string): Promise<string> {
  const named = await runGit(folder, ["config", "--global", "--path", "core.attributesFile"], { okCodes: [1, 128] });
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "attributes");
  const file = resolve(folder, named.toString().trim() || usual);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/** git's patterns have no `{a,b}`, and no `+(a)`, for which `*` stands in above. */
function withoutBraces(glob: string): string[] {
  const [braces, choices] = /\{([^{}]*)\}/.exec(glob) ?? [];
  return braces ? (choices ?? "").split(",").flatMap((choice) => withoutBraces(glob.replace(braces, choice))) : [glob];
}
