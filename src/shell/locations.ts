import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { readDefaults } from "../config/defaults.ts";
import { resolvePath } from "../workspace/paths.ts";

/** defaults/sandbox.toml */
interface SandboxLists {
  credentials: string[];
  registry_logins: string[];
  credential_variables: string;
  own_caches: string[];
  caches: string[];
  install_targets: string[];
  environment: Record<string, string>;
  signs: Record<"files" | "seatbelt" | "network" | "refused", string>;
}

export const sandboxLists = readDefaults<SandboxLists>("sandbox");

/** Real paths for entries that may start with `~` or `$NAME`. */
export function locations(entries: string[]): string[] {
  return entries
    .map((entry) => entry.replace(/^~|^\$(\w+)/, (_, name) => (name ? process.env[name] || "unset" : homedir())))
    .filter((path) => isAbsolute(path))
    .map(realPath);
}

/** Where an absolute path leads, whether or not anything is there yet. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve("/", resolvePath(resolve("/"), path));
  }
}
