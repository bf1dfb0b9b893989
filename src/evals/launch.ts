import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { saveSettings } from "../config/settings.ts";
import type { AgentEvent } from "../core/event.ts";
import type { Settings } from "../core/settings.ts";
import { type Scratch, variablesFor } from "./scratch.ts";
import type { Task } from "./tasks.ts";

/** Which freeai to start, and how. */
export interface Launch {
  bin: string;
  server: string;
  settings: Partial<Settings>;
  maxTokens?: number;
  timeoutMs: number;
  signal: AbortSignal;
}

export async function runTask(task: Task, scratch: Scratch, launch: Launch) {
  await saveSettings(scratch.home, launch.settings);
  const args = ["run", "--yes", "--json"];
  if (launch.maxTokens) args.push("--max-tokens", String(launch.maxTokens));
  if (task.test) args.push("--test", task.test);
  const run = await freeai([...args, "--", task.request], scratch, launch);
  const events = run.stdout.split("\n").flatMap(eventIn);
  return { ...run, events, result: events.findLast((event) => event.type === "result") };
}

/** A process of its own, so that it starts as it does for a user and a crash ends only this task. */
export async function freeai(args: string[], { project, home }: Scratch, { bin, server, timeoutMs, signal }: Launch) {
  signal.throwIfAborted();
  const env = { ...process.env, ...variablesFor(project), FREEAI_HOME: home, OLLAMA_HOST: server };
  const start = Date.now();
  const child = spawn(process.execPath, [bin, ...args], { cwd: project, env, stdio: ["ignore", "pipe", "pipe"] });
  const stop = () => child.kill();
  // SIGTERM comes first so that freeai can stop the commands that it started.
  const timers = [setTimeout(stop, timeoutMs), setTimeout(() => child.kill("SIGKILL"), timeoutMs + 5000)];
  signal.addEventListener("abort", stop);
  try {
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    signal.throwIfAborted();
    return { stdout, stderr, start, end: Date.now(), timedOut: child.killed };
  } finally {
    timers.forEach(clearTimeout);
    signal.removeEventListener("abort", stop);
  }
}

function eventIn(line: string): AgentEvent[] {
  try {
    return line.startsWith("{") ? [JSON.parse(line)] : [];
  } catch {
    // The process was killed in the middle of the line.
    return [];
  }
}
