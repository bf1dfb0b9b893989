import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packageFile } from "../config/defaults.ts";
import { hasCode } from "../core/errors.ts";
import { ownSkills } from "./folders.ts";

const starters = ["general-coding", "ponytail"];

/** Copies the starter skills once for each home, so one that the user changes or removes stays so. */
export function copyStarters(home: string): void {
  const record = join(home, "data", "starters.json");
  if (existsSync(record)) return;
  try {
    mkdirSync(dirname(record), { recursive: true, mode: 0o700 });
    for (const name of starters) {
      const folder = join(ownSkills(home), name);
      if (!existsSync(folder)) cpSync(packageFile(`skills/${name}`), folder, { recursive: true, force: false });
    }
    writeFileSync(record, `${JSON.stringify({ version: 1, copied: starters })}\n`);
  } catch (error) {
    // A home that cannot be written, or another first run at the same moment, is no reason to stop.
    if (!hasCode(error, "EACCES", "EPERM", "EROFS", "EEXIST", "ENOTDIR", "ENOSPC")) throw error;
  }
}
