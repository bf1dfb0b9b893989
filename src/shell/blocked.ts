import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Confinement } from "./confinement.ts";
import { sandboxLists } from "./locations.ts";

export type Blocked = "network" | "files";

/** Whether a failed command's output shows that the sandbox stopped it. `withheld` names variables kept from it. */
export function blockedBy(output: string, confinement: Confinement, withheld: string[]): Blocked | undefined {
  const shows = (sign: keyof typeof sandboxLists.signs) => new RegExp(sandboxLists.signs[sign], "i").test(output);
  const onLinux = process.platform === "linux";
  if (!confinement.network) {
    if (shows("network") || withheld.some((name) => output.includes(name))) return "network";
    if (onLinux && shows("refused") && mayListenOutside(output)) return "network";
  }
  if (shows("files") || (onLinux ? missesHiddenFile(output, confinement) : shows("seatbelt"))) return "files";
  return undefined;
}

/** A refused connection is the code's own fault when nothing listens on that port outside the sandbox either. */
function mayListenOutside(output: string): boolean {
  const named = [...output.matchAll(/(?:(?:localhost|\d+\.\d+\.\d+\.\d+|::1\]?)(?::|', )|\bport[ =:]+)(\d{2,5})\b/gi)];
  const table = ["/proc/net/tcp", "/proc/net/tcp6"].filter(existsSync).map((file) => readFileSync(file, "utf8"));
  const listening = [...table.join("").matchAll(/:(\w{4}) 0+:0000 0A /g)].map(([, hex = ""]) =>
    Number.parseInt(hex, 16),
  );
  return named.length === 0 || named.some(([, port]) => listening.includes(Number(port)));
}

function missesHiddenFile(output: string, { hidden, temp }: Confinement): boolean {
  const complaints = output.split("\n").filter((line) => /no such file|ENOENT|not found|cannot find/i.test(line));
  return complaints.some(
    (line) =>
      hidden.some((path) => path.startsWith(homedir()) && line.includes(`${path}/`)) ||
      (line.match(/(?<![\w./-])\/tmp\/[\w./-]+/g) ?? []).some(
        (path) => existsSync(path) && !existsSync(join(temp, path.split("/")[2] ?? "")),
      ),
  );
}
