// freeai, Aider and pi on the same tasks, model and machine. Run: npx tsx bench/peers.ts --help
import { networkInterfaces } from "node:os";
import { join, resolve } from "node:path";
import { Argument, InvalidArgumentError, program } from "commander";
import { packageFile } from "../src/config/defaults.ts";
import { defaultSettings } from "../src/config/settings.ts";
import { messageOf } from "../src/core/errors.ts";
import { coldStart, unload } from "../src/evals/cold-start.ts";
import { applyEdits } from "../src/evals/edits.ts";
import { judge } from "../src/evals/judge.ts";
import { outputOf } from "../src/evals/output-of.ts";
import { withScratch } from "../src/evals/scratch.ts";
import { readSet, selectTasks } from "../src/evals/sets.ts";
import { fingerprint, type Task } from "../src/evals/tasks.ts";
import { withOllama } from "../src/models/client.ts";
import { serverUrl } from "../src/models/host.ts";
import { listModels } from "../src/models/installed.ts";
import { openModel } from "../src/models/open-model.ts";
import { type Agent, agents } from "./peers-agents.ts";
import { startMeter } from "./peers-meter.ts";
import { addTo, noTotals, type Run, readRuns, saveRuns, tableOf } from "./peers-results.ts";

interface Options extends Record<Agent["flag"], string> {
  set: string;
  model: string;
  window: number;
  results: string;
  only?: string;
  half?: boolean;
  seconds?: number;
  out?: string;
  fresh?: boolean;
}

/** A task is allowed the time in which this machine reads so many prompt tokens. */
const allowanceTokens = 18_000;

const server = serverUrl(process.env);
const { signal } = new AbortController();

/** Loads the model as the agent's own requests will want it, and has it read `prompt` with an empty cache. */
async function load({ model, window }: Options, takesServerWindow = false, prompt = ".") {
  await unload(server, model, signal);
  const options = { num_predict: 1, num_ctx: takesServerWindow ? undefined : window };
  const messages = [{ role: "system", content: prompt }];
  return withOllama(server, signal, (client) => client.chat({ model, messages, options, keep_alive: "30m" }));
}

async function loadFor(agent: Agent, options: Options): Promise<void> {
  const { model, window } = options;
  if (agent.flag === "freeai") {
    const settings = { ...defaultSettings, active_model: model, context: window };
    return coldStart(server, await openModel(server, settings, signal), signal);
  }
  await load(options, agent.takesServerWindow);
  const { models } = await withOllama(server, signal, (client) => client.ps());
  const loaded = models.find(({ name }) => [model, `${model}:latest`].includes(name));
  const given = loaded && "context_length" in loaded ? Number(loaded.context_length) : window;
  if (given !== window) {
    throw new Error(`The server gives ${model} ${given} tokens, not ${window}. Set OLLAMA_CONTEXT_LENGTH or num_ctx.`);
  }
}

async function allowedSeconds(options: Options): Promise<number> {
  const { prompt_eval_count, prompt_eval_duration } = await load(options, false, "word ".repeat(1000));
  const rate = prompt_eval_count / (prompt_eval_duration / 1e9);
  console.log(`This machine reads ${rate.toFixed(0)} prompt tokens a second.`);
  return Math.round(allowanceTokens / rate);
}

/** What is on disk when time runs out is judged too, so a solution counts even if the agent never stopped. */
function bout(agent: Agent, executable: string, task: Task, run: Run, out?: string) {
  return withScratch(task, async (scratch) => {
    const meter = await startMeter(server);
    const { model, window, limitSeconds } = run;
    const setting = { program: executable, server: meter.url, model, window, timeoutMs: limitSeconds * 1000, signal };
    const start = performance.now();
    const { timedOut, output, answer } = await agent.run({ task, scratch, ...setting }).finally(meter.close);
    const seconds = Math.min((performance.now() - start) / 1000, limitSeconds);
    // A fault of set-up must not pass for a wrong result.
    await listModels(server, signal);
    const unanswered = meter.counts.calls === 0 && !timedOut;
    if (unanswered && run.totals.calls === 0 && agent.flag !== "freeai") {
      throw new Error(`${run.agent} got no reply from the model.${run.outcomes ? `\n${output.slice(-2000)}` : ""}`);
    }
    const { solved, log, diff } = await judge(task, scratch, { answer: answer ?? meter.said.join("\n"), signal });
    if (out) {
      applyEdits(join(out, run.agent, task.id), [
        { path: "output.txt", write: output },
        { path: "changes.diff", write: diff },
        { path: "judge.txt", write: log },
      ]);
    }
    const outcome = solved ? "solved" : timedOut ? "timedOut" : unanswered ? "unanswered" : "wrong";
    return { outcome, seconds, counts: meter.counts };
  });
}

async function main(names: string[], options: Options): Promise<void> {
  if (names.length > 0 && Object.values(networkInterfaces()).some((list) => list?.some(({ internal }) => !internal))) {
    throw new Error("The peers run the model's commands unconfined. Use a container or namespace with only loopback.");
  }
  const set = readSet(options.set);
  if (set.blind && (options.only || options.out))
    throw new Error(`${set.name} keeps only totals. Drop --only and --out.`);
  const tasks = selectTasks(set, options.only).filter((_, index) => !options.half || index % 2 === 0);
  const { model, window } = options;
  const contest = { window, set: set.name, tasks: tasks.length, fingerprint: fingerprint(tasks) };
  const runs = readRuns(options.results);
  const rivals = () => runs.filter((run) => run.fingerprint === contest.fingerprint && run.window === window);

  for (const [name, agent] of Object.entries(agents).filter(([name]) => names.includes(name))) {
    const executable = options[agent.flag].includes("/") ? resolve(options[agent.flag]) : options[agent.flag];
    const agentVersion = await versionOf(executable);
    const limitSeconds = options.seconds ?? rivals()[0]?.limitSeconds ?? (await allowedSeconds(options));
    const identity = { agent: name, agentVersion, model, ...contest, limitSeconds };
    const earlier = runs.find((run) =>
      Object.entries(identity).every(([key, value]) => run[key as keyof Run] === value),
    );
    const blank = { ...identity, totals: { ...noTotals }, outcomes: set.blind ? undefined : {} };
    const run: Run = earlier && !options.fresh ? earlier : Object.assign(earlier ?? {}, blank);
    if (!earlier) runs.push(run);
    for (const task of tasks.slice(run.totals.tried)) {
      await loadFor(agent, options);
      const { outcome, seconds, counts } = await bout(agent, executable, task, run, options.out);
      addTo(run.totals, { tried: 1, [outcome]: 1, seconds, ...counts });
      if (run.outcomes) run.outcomes[task.id] = `${outcome} ${seconds.toFixed(1)} s`;
      await saveRuns(options.results, runs);
      console.log(
        `${name} ${run.totals.tried}/${tasks.length}`,
        run.outcomes ? `${task.id}: ${run.outcomes[task.id]}` : "",
      );
    }
  }
  console.log(`\n${tableOf(rivals())}`);
}

async function versionOf(executable: string): Promise<string> {
  // pi prints its version to standard error.
  const printed = await outputOf(["sh", "-c", '"$0" --version 2>&1', executable], { cwd: "." });
  return /\d+\.\d+\S*/.exec(printed)?.[0] ?? "unknown";
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

await program
  .name("npx tsx bench/peers.ts")
  .description("Runs each agent on the tasks that it has not tried yet, and prints the kept results.")
  .addArgument(new Argument("[agents...]", "the agents to run").choices(Object.keys(agents)))
  .option("--set <folder>", "the tasks", packageFile("suite"))
  .option("--only <list>", "task ids or kinds, separated by commas")
  .option("--half", "every second task")
  .option("--model <name>", "the Ollama model; pi needs one that lists tools", "smollm2:1.7b")
  .option("--window <tokens>", "the context window", wholeNumber, 8192)
  .option("--seconds <count>", "the limit for each task, in place of the measured one", wholeNumber)
  .option("--results <file>", "where results are kept", packageFile("bench/peers.json"))
  .option("--fresh", "replace these agents' kept results")
  .option("--out <folder>", "keep each attempt's output, diff and check output")
  .option("--freeai <file>", "the freeai launcher", packageFile("bin/freeai.js"))
  .option("--aider <file>", "the Aider executable", "aider")
  .option("--pi <file>", "the pi executable", "pi")
  .action(main)
  .parseAsync()
  .catch((error) => program.error(messageOf(error), { exitCode: 2 }));
