import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { inject } from "vitest";

export const freeaiBin = () => join(inject("scratch"), "app/bin/freeai.js");

/** Nothing listens on port 1, so a test without a scripted server never reaches a real one. */
export function freeaiEnv(project, ollama, env = {}) {
  const { NODE_EXTRA_CA_CERTS, FORCE_COLOR, CI, ...inherited } = process.env;
  return { ...inherited, FREEAI_HOME: project.home, OLLAMA_HOST: ollama?.host ?? "127.0.0.1:1", ...env };
}

/** Runs the built program with no terminal. `input: null` leaves standard input an open pipe. */
export async function freeai(project, args, { ollama, input = "", env, cwd = project.root, onStart } = {}) {
  const child = spawn(process.execPath, [freeaiBin(), ...args], { cwd, env: freeaiEnv(project, ollama, env) });
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  onStart?.(child);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  const events = args.includes("--json") && args[0] === "run" ? stdout.split("\n").filter(Boolean).map(JSON.parse) : [];
  return { code, stdout, stderr, events, result: events.at(-1) };
}
