// Counts the tokens that the model writes at each assistance level, over four tasks and four questions.
// Usage: npx tsx evals/levels.ts [MODEL] [BIN]
import { packageFile } from "../src/config/defaults.ts";
import { type Level, levels } from "../src/core/settings.ts";
import { runTask } from "../src/evals/launch.ts";
import { withScratch } from "../src/evals/scratch.ts";
import { readSet, selectTasks } from "../src/evals/sets.ts";
import type { Task } from "../src/evals/tasks.ts";
import { serverUrl } from "../src/models/host.ts";

const [model = "smollm2:1.7b", bin = packageFile("bin/freeai.js")] = process.argv.slice(2);

const set = readSet(packageFile("evals/everyday"));
const tasks = selectTasks(set, "is-stable,invert-dict,count-words,slugify-module");
const [host] = selectTasks(set, "invert-dict");
const questions = [
  "what does assoc() do?",
  "explain valmap()",
  "why would I use sliding_window()?",
  "how does interpose() work?",
];
const requests: Task[] = [...tasks, ...(host ? questions.map((request) => ({ ...host, request })) : [])];

function tokensWritten(task: Task, level: Level): Promise<number> {
  const settings = { active_model: model, assistance_level: level };
  const launch = { bin, settings, server: serverUrl(process.env), timeoutMs: 3600_000 };
  return withScratch(task, async (scratch) => {
    const { result, stderr } = await runTask(task, scratch, { ...launch, signal: new AbortController().signal });
    if (!result?.usage.calls) throw new Error(`The model was never asked:\n${stderr}`);
    return result.usage.outputTokens;
  });
}

for (const level of levels) {
  const counts: number[] = [];
  for (const task of requests) counts.push(await tokensWritten(task, level));
  console.log(`${level}: ${counts.reduce((a, b) => a + b)} tokens (${counts.join(", ")})`);
}
