import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { replaceFile } from "../config/replace-file.ts";
import type { JsonSchema } from "../core/model.ts";
import type { Server } from "./config.ts";

const version = 1;

export interface ListedTool {
  name: string;
  description: string;
  parameters: JsonSchema;
  /** By the server's own word. */
  readOnly: boolean;
}

/** What a server offered when it last ran, so that choosing tools for a task starts nothing. */
export interface Catalogue {
  /** Absent until the server has answered once. */
  tools?: ListedTool[];
  /** When it was last asked. */
  time: number;
}

/** Named after what is run, so a changed command has no catalogue. The entry holds names of variables, not values. */
function fileOf(home: string, { entry: { disabled, timeout, ...entry }, base }: Server): string {
  const id = createHash("sha256")
    .update(JSON.stringify([entry, base]))
    .digest("hex")
    .slice(0, 24);
  return join(home, "data", "mcp", `${id}.json`);
}

export function readCatalogue(home: string, server: Server): Catalogue | undefined {
  try {
    const stored = JSON.parse(readFileSync(fileOf(home, server), "utf8"));
    return stored.version === version ? stored : undefined;
  } catch {
    // The server can be asked again.
    return undefined;
  }
}

/** A cache that cannot be written costs only time. */
export async function saveCatalogue(home: string, server: Server, tools?: ListedTool[]): Promise<void> {
  const file = fileOf(home, server);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 })
    .then(() => replaceFile(file, JSON.stringify({ version, time: Date.now(), tools })))
    .catch(() => {});
}
