// How long freeai takes to start, as multiples of `node -e 0` in the same run. Run: npx tsx bench/startup.ts
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { spawn } from "@lydell/node-pty";
import { packageFile } from "../src/config/defaults.ts";
import { findProject } from "../src/config/project.ts";
import { saveSettings } from "../src/config/settings.ts";
import { noUsage } from "../src/core/model.ts";
import { startProxy } from "../src/evals/proxy.ts";
import { layOut } from "../src/evals/scratch.ts";
import { readSet, selectTasks } from "../src/evals/sets.ts";
import type { Task } from "../src/evals/tasks.ts";
import { openSession } from "../src/sessions/session.ts";
import { savePrompt } from "../src/ui/prompt-history.ts";
import { medianTimes } from "./measure.ts";

const rounds = 21;
const key = "§";
const scratch = mkdtempSync(join(tmpdir(), "freeai-startup-"));
const bin = join(scratch, "app/bin/freeai.js");
// Extra certificates slow Node's own start, which would flatter the ratios.
const { NODE_EXTRA_CA_CERTS, ...inherited } = process.env;

async function homeWith(sessions: number, tasksEach: number): Promise<string> {
  const home = join(scratch, `home-${sessions}-${tasksEach}`);
  const project = findProject(join(scratch, "project"), home);
  await saveSettings(home, { active_model: "any:1b" });
  const result = { status: "done", verdict: "not-checked", evidence: "parses", usage: noUsage } as const;
  for (let saved = 0; saved < sessions; saved++) {
    const session = openSession(project, "new");
    for (let index = 0; index < tasksEach; index++) {
      const stamp = { taskId: `${saved}-${index}`, time: Date.now() };
      const task = `rename the helper number ${stamp.taskId}`;
      savePrompt(project, task);
      session.record({ ...stamp, type: "task", task, model: "any:1b", window: 8192 });
      session.record({ ...stamp, type: "messages", keep: 0, messages: [{ role: "user", content: task.repeat(100) }] });
      session.record({ ...stamp, type: "result", ...result, changedFiles: ["a.ts"], text: "Changed a.ts." });
    }
  }
  return home;
}

/** In a pty, until the process exits, or until a key pressed at `task>` has been drawn by the editor. */
function time(args: string[], home = scratch): Promise<number> {
  const start = performance.now();
  const env = { ...inherited, FREEAI_HOME: home, OLLAMA_HOST: "127.0.0.1:1" };
  const child = spawn(process.execPath, args, { name: "xterm-256color", cwd: join(scratch, "project"), env });
  let shown = "";
  let accepted: number | undefined;
  child.onData((data) => {
    const prompted = shown.includes("task>");
    shown += data;
    if (!prompted && shown.includes("task>")) child.write(key);
    if (accepted !== undefined || !shown.includes(key)) return;
    accepted = performance.now();
    child.kill("SIGKILL");
  });
  return new Promise((resolve, reject) => {
    child.onExit(({ exitCode }) => {
      if (accepted === undefined && (exitCode !== 0 || home !== scratch)) reject(new Error(shown));
      else resolve((accepted ?? performance.now()) - start);
    });
  });
}

/** Enough of Ollama for a task to begin, answered at once. */
const answers: Record<string, object> = {
  "/api/version": { version: "0.24.0" },
  "/api/tags": { models: [{ name: "any:1b" }] },
  "/api/show": { capabilities: ["completion"], details: { parameter_size: "1B" } },
  "/api/chat": { message: { role: "assistant", content: "" }, done: true },
};

/** Until a request that holds the task's words has reached the server. */
async function timeToRequest({ request }: Task, cwd: string, home: string): Promise<number> {
  let arrived: number | undefined;
  const server = await startProxy("", async ({ path, body, answer }) => {
    if (path !== "/api/chat" || !body.includes(request)) {
      return answer(Buffer.from(`${JSON.stringify(answers[path] ?? {})}\n`));
    }
    arrived ??= performance.now();
    child.kill("SIGKILL");
  });
  const start = performance.now();
  const env = { ...inherited, FREEAI_HOME: home, OLLAMA_HOST: server.url };
  const child = spawn(process.execPath, [bin, "run", "--yes", request], { name: "xterm-256color", cwd, env });
  let shown = "";
  child.onData((data) => {
    shown += data;
  });
  await new Promise((resolve) => child.onExit(resolve));
  await server.close();
  if (arrived === undefined) throw new Error(shown);
  return arrived - start;
}

try {
  mkdirSync(join(scratch, "project"));
  execFileSync(process.execPath, [packageFile("scripts/build.js"), join(scratch, "app")]);
  const [none, oneSession, manySessions] = [await homeWith(0, 0), await homeWith(1, 10_000), await homeWith(10_000, 1)];
  const [task] = selectTasks(readSet(packageFile("suite")), "shop-free-shipping");
  if (!task) throw new Error("The suite has no task to time.");
  const [shop, runHome] = [await layOut(task, scratch), await homeWith(0, 1)];
  const times = await medianTimes(
    {
      "node -e 0": () => time(["-e", "0"]),
      "freeai --version": () => time([bin, "--version"]),
      "prompt, no past tasks": () => time([bin], none),
      "prompt, 10,000 tasks in one session": () => time([bin], oneSession),
      "prompt, 10,000 sessions": () => time([bin], manySessions),
      "run, to the request with the task": () => timeToRequest(task, shop, runHome),
    },
    rounds,
  );
  const node = times.get("node -e 0") ?? Number.NaN;
  console.log(`Median of ${rounds}, Node ${process.version}`);
  for (const [name, ms] of times)
    console.log(`${name.padEnd(36)} ${ms.toFixed(0).padStart(4)} ms  ${(ms / node).toFixed(2)}x`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
