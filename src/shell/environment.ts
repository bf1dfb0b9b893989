import { join } from "node:path";
import { sandboxLists } from "./locations.ts";

/** These would change what a command means, point git at another repository, or colour its output. */
const dropped =
  /^(BASH_ENV|ENV|BASH_FUNC_.*|CDPATH|GLOBIGNORE|SHELLOPTS|BASHOPTS|RIPGREP_CONFIG_PATH|GIT_(DIR|WORK_TREE|INDEX_FILE)|FORCE_COLOR)$/;

export function credentialVariables(): string[] {
  const pattern = new RegExp(sandboxLists.credential_variables, "i");
  return Object.keys(process.env).filter((name) => pattern.test(name));
}

export function environmentFor(temp: string, withheld: string[]): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !dropped.test(name) && !withheld.includes(name));
  const quiet = Object.entries(sandboxLists.environment).map(([name, value]) => [name, value.replace("$TMPDIR", temp)]);
  return {
    ...Object.fromEntries([...inherited, ...quiet]),
    TMPDIR: temp,
    PYTEST_ADDOPTS: `-o cache_dir=${JSON.stringify(join(temp, "pytest"))} ${process.env.PYTEST_ADDOPTS ?? ""}`,
  };
}
