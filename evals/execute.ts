import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

export type Command = [program: string, ...args: string[]];

export interface Execution {
  passed: boolean;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

interface Options {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  timeoutSeconds?: number;
}

const GRACE_MS = 5000;

/** Runs a command in a process group of its own, and leaves none of that group behind. */
export async function execute(
  [program, ...args]: Command,
  { cwd, env, timeoutSeconds = 600 }: Options,
): Promise<Execution> {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  await once(child, "spawn");
  const output = Promise.all([text(child.stdout), text(child.stderr)]);
  const signal = (name: NodeJS.Signals) => {
    try {
      if (child.pid) process.kill(-child.pid, name);
    } catch {
      // The group has already ended.
    }
  };
  // SIGTERM comes first so that freeai can stop the commands that it started.
  const terminate = () => signal("SIGTERM");
  let timedOut = false;
  let timer = setTimeout(() => {
    timedOut = true;
    terminate();
    timer = setTimeout(() => signal("SIGKILL"), GRACE_MS);
  }, timeoutSeconds * 1000);
  process.once("exit", terminate);

  const [code] = await once(child, "exit");
  clearTimeout(timer);
  process.off("exit", terminate);
  signal("SIGKILL");
  const [stdout, stderr] = await output;
  return { passed: code === 0 && !timedOut, timedOut, stdout, stderr };
}

export async function outputOf(command: Command, options: Options): Promise<string> {
  const { passed, stdout, stderr } = await execute(command, options);
  if (!passed) throw new Error(`${command.join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}
