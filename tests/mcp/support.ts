import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { nativeModel } from "../support/ollama.ts";
import { assistantFor } from "../support/tasks.ts";

const reference = (name) => resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const node = (...args) => ({ command: process.execPath, args });

export const everything = node(reference("everything"), "stdio");
export const filesystem = (folder) => node(reference("filesystem"), folder);
/** A server that misbehaves in the way named, and adds its process id to `pids` each time that it starts. */
export const unruly = (way, pids) => node(resolve("tests/mcp/unruly-server.js"), way, pids);

export function configure(project, settings) {
  mkdirSync(project.home, { recursive: true });
  writeFileSync(join(project.home, "config.json"), JSON.stringify(settings));
}

export async function configuredAssistant(project, settings, replies, options) {
  configure(project, settings);
  const session = await assistantFor(project, replies, { model: nativeModel, ...options });
  const notices = () =>
    session
      .ofType("notice")
      .map(({ text }) => text)
      .join("\n");
  return { ...session, project, notices };
}

/** The reference server would listen on every address, so it is held to a free port on loopback. */
export async function everythingOverHttp() {
  const onLoopback = `import { Server } from "node:net";
    const { listen } = Server.prototype;
    Server.prototype.listen = function () {
      return listen.call(this, 0, "127.0.0.1", () => process.send(this.address().port));
    };`;
  const args = ["--import", `data:text/javascript,${encodeURIComponent(onLoopback)}`, reference("everything")];
  const child = spawn(process.execPath, [...args, "streamableHttp"], {
    env: {},
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [port] = await once(child, "message");
  return { url: `http://127.0.0.1:${port}/mcp`, child };
}

export function isAlive(pid) {
  try {
    // A container may have nobody to reap an orphan.
    if (process.platform === "linux") return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
