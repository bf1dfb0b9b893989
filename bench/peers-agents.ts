// How each agent is started, in the set-up that its own documentation recommends for Ollama.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { applyEdits } from "../src/evals/edits.ts";
import { runTask } from "../src/evals/launch.ts";
import { type Scratch, variablesFor } from "../src/evals/scratch.ts";
import type { Task } from "../src/evals/tasks.ts";
import { ProcessTree } from "../src/shell/process-tree.ts";
import { entryAt } from "../src/workspace/paths.ts";

export interface Bout {
  task: Task;
  scratch: Scratch;
  /** The agent's executable. */
  program: string;
  server: string;
  model: string;
  window: number;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface Ending {
  timedOut: boolean;
  output: string;
  /** Where an agent does not mark its answer, all that the model said counts. */
  answer?: string;
}

export interface Agent {
  /** The flag that names its executable. */
  flag: "freeai" | "aider" | "pi";
  /** It reaches Ollama through the OpenAI API, which cannot ask for a window. */
  takesServerWindow?: boolean;
  run(bout: Bout): Promise<Ending>;
}

export const agents: Record<string, Agent> = {
  freeai: { flag: "freeai", run: freeai },
  "aider-whole": { flag: "aider", run: (bout) => aider(bout, "whole") },
  "aider-diff": { flag: "aider", run: (bout) => aider(bout, "diff") },
  pi: { flag: "pi", takesServerWindow: true, run: pi },
};

/** A peer is told which files to change. freeai has to find them. */
function handedFiles({ task, scratch }: Bout): string[] {
  const paths = task.files ?? task.reference.map(({ path }) => path);
  return [...new Set(paths)].filter((path) => !entryAt(join(scratch.project, path))?.isDirectory());
}

async function freeai({ task, scratch, program, model, window, ...launch }: Bout): Promise<Ending> {
  const settings = { active_model: model, context: window };
  const { timedOut, stdout, stderr, result } = await runTask(task, scratch, { ...launch, bin: program, settings });
  return { timedOut, output: stdout + stderr, answer: result?.status === "answered" ? result.text : "" };
}

async function aider(bout: Bout, format: string): Promise<Ending> {
  const { task, scratch, window } = bout;
  const name = `ollama_chat/${bout.model}`;
  const files = handedFiles(bout);
  const inHome = (file: string) => join(scratch.home, file);
  // A fixed window, or each request would reload the model. Known limits, or it would look them up online.
  const settings = [{ name, extra_params: { num_ctx: window } }];
  const limits = { max_input_tokens: window, max_output_tokens: window, litellm_provider: "ollama_chat", mode: "chat" };
  applyEdits(scratch.home, [
    { path: "models.yml", write: JSON.stringify(settings) },
    { path: "models.json", write: JSON.stringify({ [name]: limits }) },
  ]);
  const args = [
    ...["--model", name, "--edit-format", task.kind === "question" ? "ask" : format],
    ...["--model-settings-file", inHome("models.yml"), "--model-metadata-file", inHome("models.json")],
    ...["--yes-always", "--no-auto-commits", "--no-gitignore", "--no-detect-urls", "--no-pretty", "--no-fancy-input"],
    ...["--no-check-update", "--no-show-release-notes", "--no-show-model-warnings", "--no-analytics"],
    `--timeout=${bout.timeoutMs / 1000}`,
    // Once it has the files, a map of the repository would only cost it time.
    ...(files.length > 0 ? ["--map-tokens=0"] : []),
    ...(task.test ? ["--auto-test", `--test-cmd=${task.test}`] : []),
    ...[`--message=${task.request}`, ...files],
  ];
  const ending = await run(bout, args, { OLLAMA_API_BASE: bout.server, LITELLM_LOCAL_MODEL_COST_MAP: "True" });
  // Its history and cache would count as changes to the project.
  for (const entry of readdirSync(scratch.project).filter((entry) => entry.startsWith(".aider"))) {
    rmSync(join(scratch.project, entry), { recursive: true });
  }
  return ending;
}

function pi(bout: Bout): Promise<Ending> {
  const { task, scratch, model, window } = bout;
  const ollama = {
    baseUrl: `${bout.server}/v1`,
    api: "openai-completions",
    apiKey: "ollama",
    compat: { supportsDeveloperRole: false, supportsReasoningEffort: false, maxTokensField: "max_tokens" },
    models: [{ id: model, contextWindow: window, maxTokens: window / 2 }],
  };
  // Its defaults are larger than the whole window, and would compact after every reply.
  const compaction = { reserveTokens: window / 4, keepRecentTokens: window / 4 };
  applyEdits(scratch.home, [
    { path: "models.json", write: JSON.stringify({ providers: { ollama } }) },
    { path: "settings.json", write: JSON.stringify({ compaction }) },
  ]);
  const files = handedFiles(bout).filter((path) => existsSync(join(scratch.project, path)));
  const message = task.test ? `${task.request}\n\nThis command must pass: ${task.test}` : task.request;
  const args = ["--print", "--no-session", "--no-skills", "--provider", "ollama", "--model", model];
  const variables = { PI_CODING_AGENT_DIR: scratch.home, PI_OFFLINE: "1" };
  // The space keeps a message that starts with "-" or "@" a message.
  return run(bout, [...args, ...files.map((path) => `@${path}`), ` ${message}`], variables);
}

async function run(bout: Bout, args: string[], variables: Record<string, string>): Promise<Ending> {
  const cwd = bout.scratch.project;
  const env = { ...process.env, ...variablesFor(cwd), ...variables };
  const tree = new ProcessTree([bout.program, ...args], { cwd, env });
  const timer = setTimeout(() => void tree.stop(), bout.timeoutMs);
  const code = await tree.ended;
  clearTimeout(timer);
  return { timedOut: code === null, output: tree.output.toString() };
}
