import { readDefaults } from "../config/defaults.ts";
import type { Check } from "../core/plan.ts";

/** A command of the user's counts as a test, unless each part of it is known only to build or to lint. */
export function kindOfCheck(command: string): Check["kind"] {
  const { launchers, builds } = readDefaults<{ launchers: string; builds: string[] }>("checks");
  const build = new RegExp(String.raw`^(?:\w+=\S* |(?:${launchers}) )*(?:\S*/)?(?:${builds.join("|")})(?: |$)`);
  const parts = command.split(/&&|[;\n]/).map((part) => part.trim().replace(/\s+/g, " "));
  return parts.every((part) => /^(cd |$)/.test(part) || build.test(part)) ? "build" : "test";
}
