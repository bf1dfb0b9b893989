import { basename } from "node:path";
import { version } from "../../package.json";
import type { Host } from "../commands/host.ts";
import { UsageError } from "../core/errors.ts";
import { ollamaName, type Settings } from "../core/settings.ts";
import { allServers, isOnThisMachine } from "../models/servers.ts";
import { openSession, type Session } from "../sessions/session.ts";
import { paint } from "./paint.ts";
import { canAsk } from "./terminal.ts";
import { clip, hang, oneLine } from "./text.ts";

/** The last session, unless the user asked to resume another. */
export async function sessionToOpen(host: Host, resume?: true | string): Promise<Session> {
  const open = (which: "last" | { id: string }) =>
    openSession(host.project, which, (text) => host.terminal.note(oneLine(text)));
  if (resume !== true) return open(resume === undefined ? "last" : { id: resume });
  if (!canAsk()) throw new UsageError("With no terminal, --resume needs an id. See: freeai session list");
  const { chooseSession } = await import("../commands/session-actions.ts");
  return open({ id: await chooseSession(host) });
}

export function welcome({ project, terminal, server }: Host, settings: Settings, session: Session): string {
  const { columns } = terminal;
  const model = oneLine(settings.active_model ?? "no model yet");
  const on = settings.active_server ? ` on ${settings.active_server}` : "";
  const lines = [
    `${paint.bold("freeai")} ${paint.dim(version)} in ${oneLine(basename(project.root) || project.root)}`,
    `${paint.cyan(model)}${on}, ${settings.assistance_level} assistance${settings.offline ? ", offline" : ""}`,
    ...serversElsewhere(server, settings).map((line) => paint.yellow(line)),
    paint.dim(
      columns < 70 ? "/ commands · @ files · ! shell" : "Type a task. / for commands, @ for files, ! for your shell.",
    ),
  ].map((line) => hang("", line, columns));
  const last = session.past.at(-1);
  const recap = last && `Last time (${last.result.status.replace("-", " ")}): ${oneLine(last.task.slice(0, 400))}`;
  return [...lines, ...(recap ? [paint.dim(clip(recap, columns))] : [])].join("\n");
}

/** Every server that may be sent the user's code and is not on this machine. */
function serversElsewhere(ollama: string, settings: Settings): string[] {
  const { active_server = ollamaName, embedding_server = ollamaName, fallback_servers = [] } = settings;
  const inUse = [active_server, embedding_server, ...fallback_servers];
  const outcome = settings.offline ? "it is not used" : "your code may be sent there";
  return allServers(ollama, settings)
    .filter((server) => inUse.includes(server.name) && !isOnThisMachine(server))
    .map(({ name, url }) => `${name} (${url}) is not on this machine: ${outcome}.`);
}
