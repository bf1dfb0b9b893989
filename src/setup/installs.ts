import { exec } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { packageFile } from "../config/defaults.ts";
import { Failure, messageOf } from "../core/errors.ts";

/** A place where npm has put this very copy of freeai, or a link to it. */
export interface Install {
  path: string;
  prefix: string;
  global: boolean;
}

export const packageRoot = resolve(packageFile(""));

/** Through a shell, since on Windows npm is a batch file. No path goes on the command line. */
const npm = (words: string, cwd: string) => promisify(exec)(`npm ${words} --offline --no-update-notifier`, { cwd });

export async function findInstalls(): Promise<Install[]> {
  const modules = process.platform === "win32" ? "node_modules" : "lib/node_modules";
  const holder = resolve(packageRoot, "../..");
  if (basename(dirname(packageRoot)) === "node_modules" && existsSync(join(holder, "package.json"))) {
    return [{ path: packageRoot, prefix: holder, global: false }];
  }
  const configured = await npm("prefix --global", homedir()).catch(() => undefined);
  const prefixes = [
    holder,
    dirname(holder),
    resolve(process.argv[1] ?? "", "../.."),
    join(homedir(), ".local"),
    ...(configured ? [configured.stdout.trim()] : []),
  ];
  return [...new Set(prefixes.filter(existsSync).map((prefix) => realpathSync(prefix)))]
    .map((prefix) => ({ path: join(prefix, modules, "freeai"), prefix, global: true }))
    .filter(({ path }) => existsSync(path) && realpathSync(path) === packageRoot);
}

export async function removeInstall({ path, prefix, global }: Install): Promise<void> {
  const words = `uninstall${global ? " --global" : ""} freeai`;
  const failed = await npm(`${words} --prefix . --ignore-scripts --no-audit`, prefix).then(
    () => "it is still there",
    messageOf,
  );
  if (!existsSync(path)) return;
  const reason = /code (\w+)/.exec(failed)?.[1] ?? failed.trim().split("\n").at(-1);
  throw new Failure(
    `npm could not remove ${path} (${reason}). Run this, with sudo if need be: npm ${words} --prefix "${prefix}"`,
  );
}
