// Counts the tokens that the model writes at each assistance level, over four tasks and four questions.
// Usage: npx tsx evals/levels.ts [MODEL] [BIN]
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { levels } from "../src/core/settings.ts";
import { applyEdits } from "./edits.ts";
import { execute } from "./execute.ts";
import { environmentFor, layOut, withScratch } from "./scratch.ts";
import { loadTasks, selectTasks, type Task } from "./tasks.ts";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const [model = "smollm2:1.7b", bin = here("../bin/freeai.js")] = process.argv.slice(2);

const tasks = selectTasks(loadTasks(here("everyday")), [
  "write-cache-size",
  "invert-dict",
  "count-words",
  "longer-versions",
]);
const [host] = selectTasks(tasks, ["invert-dict"]);
const questions = [
  "what does assoc() do?",
  "explain valmap()",
  "why would I use sliding_window()?",
  "how does interpose() work?",
];
const requests: Task[] = [...tasks, ...(host ? questions.map((request) => ({ ...host, request })) : [])];

function tokensWritten(task: Task, level: string): Promise<number> {
  return withScratch(task, async (scratch) => {
    const cwd = await layOut(task, scratch);
    applyEdits(scratch, [{ path: "home/config.json", write: JSON.stringify({ assistance_level: level }) }]);
    const env = { ...environmentFor(cwd), FREEAI_HOME: join(scratch, "home") };
    const run = [process.execPath, bin, "run", "--yes", "--json", "--model", model, task.request] as const;
    const { stdout } = await execute([...run], { cwd, env, timeoutSeconds: 3600 });
    return JSON.parse(stdout.trimEnd().split("\n").at(-1) ?? "").usage.outputTokens;
  });
}

for (const level of levels) {
  const counts: number[] = [];
  for (const task of requests) counts.push(await tokensWritten(task, level));
  console.log(`${level}: ${counts.reduce((a, b) => a + b)} tokens (${counts.join(", ")})`);
}
