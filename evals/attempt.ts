import { join } from "node:path";
import * as z from "zod";
import { applyEdits } from "./edits.ts";
import { type Command, execute } from "./execute.ts";
import { type Judgement, judge } from "./judge.ts";
import { startReplayProxy } from "./replay.ts";
import { environmentFor, layOut, withScratch } from "./scratch.ts";
import type { Task } from "./tasks.ts";

export interface Settings {
  bin: string;
  model: string;
  maxTokens: number;
  replay?: { folder: string; upstream: URL };
}

const count = z.number().default(0);
const resultSchema = z.object({
  type: z.literal("result"),
  status: z.string(),
  verdict: z.string().default("-"),
  usage: z.object({ calls: count, promptTokens: count, newTokens: count, outputTokens: count }).prefault({}),
});
type Result = Omit<z.infer<typeof resultSchema>, "type">;

export interface Attempt extends Result, Judgement {
  seconds: number;
  replayed: number;
  events: string;
  stderr: string;
}

/** Only for a hang. Tokens limit a task, so that a slow machine scores the same. */
const SAFETY_TIMEOUT_SECONDS = 3600;

/** Has freeai try the task in a fresh project with a fresh home, and judges what it left. */
export function attempt(task: Task, { bin, model, maxTokens, replay }: Settings): Promise<Attempt> {
  return withScratch(task, async (scratch) => {
    const project = await layOut(task, scratch);
    const command: Command = [process.execPath, bin, "run", "--yes", "--json"];
    command.push("--model", model, "--max-tokens", String(maxTokens));
    if (task.test) command.push("--test", task.test);
    command.push(task.request);

    const proxy = replay && (await startReplayProxy(replay.folder, replay.upstream));
    const env = {
      ...environmentFor(project),
      FREEAI_HOME: join(scratch, "home"),
      ...(proxy && { OLLAMA_HOST: proxy.url }),
    };
    const start = performance.now();
    const run = await execute(command, { cwd: project, env, timeoutSeconds: SAFETY_TIMEOUT_SECONDS });
    const seconds = (performance.now() - start) / 1000;
    const replayed = (await proxy?.close()) ?? 0;

    return {
      ...resultOf(run.stdout, run.timedOut ? "timed-out" : "no-result"),
      ...(await judge(task, project, scratch)),
      seconds,
      replayed,
      events: run.stdout,
      stderr: run.stderr,
    };
  });
}

function resultOf(events: string, statusIfMissing: string): Result {
  try {
    return resultSchema.parse(JSON.parse(events.trimEnd().split("\n").at(-1) ?? ""));
  } catch {
    return resultSchema.parse({ type: "result", status: statusIfMissing });
  }
}

/** Says what is wrong with a task, or nothing if its judge tells the reference from no work. */
export async function faultOf(task: Task): Promise<string | undefined> {
  const untouched = await trial(task, []);
  if (untouched.solved) return "the judge passes the untouched project";
  if (untouched.testPassed) return "the given test passes on the untouched project";
  const reference = await trial(task, task.reference);
  if (!reference.solved) return `the judge fails the reference\n${reference.log}`;
  if (reference.testPassed === false) return "the given test fails on the reference";
  return undefined;
}

function trial(task: Task, edits: Task["reference"]) {
  return withScratch(task, async (scratch) => {
    const cwd = await layOut(task, scratch);
    applyEdits(cwd, edits);
    const test = task.test ? await execute(["sh", "-c", task.test], { cwd, env: environmentFor(cwd) }) : undefined;
    return { ...(await judge(task, cwd, scratch)), testPassed: test?.passed };
  });
}
