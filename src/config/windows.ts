import { existsSync } from "node:fs";
import { basename, delimiter, extname, isAbsolute, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../core/errors.ts";

const pausesMs = [10, 20, 50, 100, 300, 500, 1000];

/** Windows refuses to replace a file that another program has open, as a virus scanner has each new one for a moment. */
export async function onceFree<T>(change: () => T | Promise<T>): Promise<T> {
  for (const pause of process.platform === "win32" ? pausesMs : []) {
    try {
      return await change();
    } catch (error) {
      if (!hasCode(error, "EPERM", "EACCES", "EBUSY")) throw error;
      await sleep(pause);
    }
  }
  return change();
}

/** What to start a program by. Given a bare name, Windows would run a cloned repository's own `git.exe` first. */
export function programPath(name: string): string {
  if (process.platform !== "win32" || basename(name) !== name) return name;
  const folders = (process.env.PATH ?? "").replaceAll('"', "").split(delimiter).filter(isAbsolute);
  const places = folders.map((folder) => join(folder, extname(name) ? name : `${name}.exe`));
  return places.find(existsSync) ?? places[0] ?? name;
}
