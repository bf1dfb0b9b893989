import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InvalidArgumentError, Option, program } from "commander";
import { type Attempt, attempt, faultOf } from "./attempt.ts";
import { applyEdits } from "./edits.ts";
import { preparePackage, preparePython } from "./packages.ts";
import { summary, taskLine } from "./report.ts";
import { loadTasks, selectTasks, type Task } from "./tasks.ts";

interface Options {
  bin: string;
  model: string;
  set: string;
  maxTokens: number;
  only?: string;
  out?: string;
  replay?: string;
  prepare?: boolean;
  verify?: boolean;
}

/** Its score means something only while nobody learns from its failures. */
const BLIND_SET = "set-aside";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

async function prepare(tasks: Task[]): Promise<void> {
  await preparePython();
  for (const { repository } of tasks) {
    if (repository.source) await preparePackage(repository.source);
  }
  console.log(`Ready to run ${tasks.length} tasks offline.`);
}

async function verify(tasks: Task[]): Promise<void> {
  let sound = 0;
  for (const task of tasks) {
    const fault = await faultOf(task).catch((error: Error) => error.message);
    if (fault) console.log(`${task.id}: ${fault}`);
    else sound += 1;
  }
  console.log(`${sound} of ${tasks.length} judges fail the untouched project and pass the reference.`);
  if (sound < tasks.length) process.exitCode = 1;
}

async function score(tasks: Task[], options: Options): Promise<void> {
  const bin = resolve(options.bin);
  if (!existsSync(bin)) throw new Error(`${bin} does not exist. Give freeai's launcher as --bin.`);
  const replay = options.replay ? { folder: options.replay, upstream: ollamaUrl() } : undefined;
  const attempts: Attempt[] = [];
  for (const task of tasks) {
    const result = await attempt(task, { ...options, bin, replay });
    attempts.push(result);
    if (options.set !== BLIND_SET) console.log(taskLine(task, result));
    if (options.out) keep(join(options.out, task.id), result);
  }
  console.log(`\n${summary(attempts)}`);
}

function ollamaUrl(): URL {
  const host = process.env.OLLAMA_HOST || "127.0.0.1";
  if (host.includes("://")) return new URL(host);
  return new URL(/:\d+$/.test(host) ? `http://${host}` : `http://${host}:11434`);
}

function keep(folder: string, { events, stderr, diff, log }: Attempt): void {
  applyEdits(folder, [
    { path: "events.jsonl", write: events },
    { path: "stderr.txt", write: stderr },
    { path: "changes.diff", write: diff },
    { path: "judge.txt", write: log },
  ]);
}

async function main(options: Options): Promise<void> {
  const scoring = !options.prepare && !options.verify;
  if (scoring && options.set === BLIND_SET && (options.only || options.out || options.replay)) {
    throw new Error(`${BLIND_SET} runs whole and keeps nothing. Drop --only, --out and --replay.`);
  }
  const all = loadTasks(here(options.set));
  const tasks = options.only ? selectTasks(all, options.only.split(",")) : all;
  if (options.prepare) await prepare(tasks);
  if (options.verify) await verify(tasks);
  if (scoring) await score(tasks, options);
}

program
  .name("npx tsx evals/run.ts")
  .description("Score freeai on everyday tasks in real repositories.")
  .option("--prepare", "download the pinned packages; nothing else needs a network")
  .option("--verify", "check the judges against the reference solutions, with no model")
  .addOption(new Option("--set <name>", "the tasks").choices(["everyday", BLIND_SET]).default("everyday"))
  .option("--only <list>", "task ids or kinds, separated by commas")
  .option("--bin <file>", "the freeai launcher", here("../bin/freeai.js"))
  .option("--model <name>", "the Ollama model", "smollm2:1.7b")
  .option("--max-tokens <n>", "the limit for each task", positiveInteger, 12000)
  .option("--out <folder>", "keep each task's events, stderr, diff and judge output")
  .option("--replay <folder>", "record model replies here, and replay those already recorded")
  .parse();

// Leaving through `exit` stops the running task's processes too.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));
await main(program.opts<Options>()).catch((error: Error) => program.error(error.message, { exitCode: 2 }));
