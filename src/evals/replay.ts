import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../config/replace-file.ts";
import { type ModelProxy, startProxy } from "./proxy.ts";

const storeVersion = "v1";

/** Test output holds timings and object addresses that differ in otherwise equal requests. */
const volatile = /\d+\.\d+ ?m?s\b|duration_ms:? [\d.]+|0x[0-9a-f]{8,}/g;

/** Stands in front of Ollama for one task: records each chat reply, and replays a known one. */
export async function startReplayProxy(folder: string, upstream: string): Promise<ModelProxy & { replayed(): number }> {
  const store = join(folder, storeVersion);
  mkdirSync(store, { recursive: true });
  const timesAsked = new Map<string, number>();
  let replayed = 0;

  /** A request sent twice in one task asks for another candidate, so each has its own file. */
  function fileFor(body: string): string {
    const hash = createHash("sha256").update(body.replace(volatile, "")).digest("hex");
    const count = (timesAsked.get(hash) ?? 0) + 1;
    timesAsked.set(hash, count);
    return join(store, `${hash}-${count}.jsonl`);
  }

  const proxy = await startProxy(upstream, async ({ path, body, forward, answer }) => {
    const file = path === "/api/chat" ? fileFor(body) : undefined;
    if (file && existsSync(file)) {
      replayed += 1;
      return answer(readFileSync(file));
    }
    const reply = await forward();
    if (file && reply) await replaceFile(file, reply);
  });
  return { ...proxy, replayed: () => replayed };
}
