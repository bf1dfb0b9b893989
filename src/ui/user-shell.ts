import { spawn } from "node:child_process";
import { once } from "node:events";

/** Runs `!COMMAND` on freeai's own streams. Until it ends, Ctrl+C is meant for it alone. */
export async function runInUserShell(
  command: string,
  { cwd, stdin, signal }: { cwd: string; stdin: "inherit" | "ignore"; signal: AbortSignal },
): Promise<number> {
  const ours = stdin === "inherit" ? process.listeners("SIGINT") : [];
  const ignore = () => {};
  process.on("SIGINT", ignore);
  for (const listener of ours) process.off("SIGINT", listener);
  try {
    const shell = (process.platform !== "win32" && process.env.SHELL) || true;
    const [code] = await once(spawn(command, { cwd, shell, signal, stdio: [stdin, "inherit", "inherit"] }), "exit");
    return code ?? 130;
  } finally {
    for (const listener of ours) process.on("SIGINT", listener);
    process.off("SIGINT", ignore);
  }
}
