import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { check, lock } from "proper-lockfile";
import { hasCode } from "../core/errors.ts";

/** A live holder touches its lock every few seconds. One left by a killed process is taken over after this long. */
const options = { realpath: false, stale: 10_000, update: 2000 };

export type Release = () => Promise<void>;

/** Undefined when another holds it. */
export async function tryLock(path: string): Promise<Release | undefined> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // A laptop that sleeps lets its locks go stale. The default would throw where nothing can catch it.
    const release = await lock(path, { ...options, onCompromised() {} });
    return () => release().catch(() => {});
  } catch (error) {
    if (hasCode(error, "ELOCKED")) return undefined;
    throw error;
  }
}

/** Waits for its turn until `signal` stops it. */
export async function withLock<T>(path: string, signal: AbortSignal, use: () => Promise<T>): Promise<T> {
  let release = await tryLock(path);
  while (!release) {
    await sleep(50, undefined, { signal });
    release = await tryLock(path);
  }
  try {
    return await use();
  } finally {
    await release();
  }
}

/** Held while a task runs in any project, since all share the one processor. */
export const taskLock = (home: string) => join(home, "data", "running-task");

export const isTaskRunning = (home: string) => check(taskLock(home), options);
