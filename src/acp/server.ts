import { isAbsolute } from "node:path";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { version } from "../../package.json";
import type { Host, LoadAssistant } from "../commands/host.ts";
import { settingsFrom, type TaskFlags } from "../commands/task-flags.ts";
import { findProject } from "../config/project.ts";
import { readSettings } from "../config/settings.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { findSession, listSessions } from "../sessions/store.ts";
import { Editor } from "./editor.ts";
import { EditorSession } from "./session.ts";

const codes = { invalidParams: -32602, internal: -32603, notFound: -32002 };
const listedSessions = 100;

const introduction: acp.InitializeResponse = {
  protocolVersion: acp.PROTOCOL_VERSION,
  agentInfo: { name: "freeai", version },
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { embeddedContext: true },
    sessionCapabilities: { list: {}, resume: {}, close: {} },
  },
};

type Opening = { cwd: string; sessionId?: string; mcpServers?: acp.McpServer[] };

/** Serves one editor on standard input and output, until it hangs up. */
export async function serveEditor(host: Host, flags: TaskFlags, loadAssistant: LoadAssistant): Promise<void> {
  const chosen = settingsFrom(flags);
  const sessions = new Map<string, EditorSession>();

  function projectAt(cwd: string) {
    if (!isAbsolute(cwd)) throw new UsageError(`cwd must be an absolute path, not "${cwd}".`);
    return findProject(cwd, host.project.home);
  }

  function sessionOf(id: string): EditorSession {
    const session = sessions.get(id);
    if (!session)
      throw new acp.RequestError(codes.notFound, `No session "${id}" is open. Load it, or start a new one.`);
    return session;
  }

  async function open({ cwd, sessionId, mcpServers = [] }: Opening, client: acp.AgentContext): Promise<EditorSession> {
    const createAssistant = await loadAssistant();
    const project = projectAt(cwd);
    const known = sessionId === undefined ? undefined : sessions.get(sessionId);
    if (known) return known;
    const session = new EditorSession({
      host: { project, server: host.server, terminal: host.terminal, signal: host.signal },
      which: sessionId === undefined ? "new" : { open: saved(() => findSession(project, sessionId)) },
      settings: { ...readSettings(project.home), ...chosen },
      editorFor: (id) => new Editor(client, id, project),
      mcpServers,
      flags,
      createAssistant,
    });
    sessions.set(session.id, session);
    return session;
  }

  const connection = acp
    .agent({ name: "freeai" })
    .onRequest("initialize", () => introduction)
    .onRequest(
      "session/new",
      explained(async ({ params, client }) => {
        const { id, modes } = await open(params, client);
        return { sessionId: id, modes };
      }),
    )
    .onRequest(
      "session/load",
      explained(async ({ params, client }) => {
        const session = await open(params, client);
        session.replay();
        return { modes: session.modes };
      }),
    )
    .onRequest(
      "session/resume",
      explained(async ({ params, client }) => ({ modes: (await open(params, client)).modes })),
    )
    .onRequest(
      "session/list",
      explained(({ params }) => {
        const project = params.cwd ? projectAt(params.cwd) : host.project;
        return {
          sessions: listSessions(project, listedSessions).map(({ id, task, time }) => ({
            sessionId: id,
            cwd: params.cwd ?? project.root,
            title: task.slice(0, 200),
            updatedAt: new Date(time).toISOString(),
          })),
        };
      }),
    )
    .onRequest(
      "session/set_mode",
      explained(({ params }) => sessionOf(params.sessionId).setMode(params.modeId)),
    )
    .onRequest(
      "session/prompt",
      explained(({ params, signal }) => sessionOf(params.sessionId).prompt(params.prompt, signal)),
    )
    .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.cancel())
    .onRequest("session/close", async ({ params }) => {
      const session = sessionOf(params.sessionId);
      sessions.delete(session.id);
      await session.close();
    })
    .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream));

  if (process.stdin.isTTY) host.terminal.note("Waiting for an editor's messages. Ctrl+C stops.");
  host.signal.addEventListener("abort", () => connection.close());
  await connection.closed;
  await Promise.all([...sessions.values()].map((session) => session.close()));
  if (connection.signal.reason instanceof acp.MessageTooLargeError) throw connection.signal.reason;
}

/** A client starts afresh when it is told that a session is not found, and gives up on any other error. */
function saved(find: () => string): string {
  try {
    return find();
  } catch (error) {
    throw new acp.RequestError(codes.notFound, messageOf(error));
  }
}

/** The library would report any error as "Internal error", and editors show little more than that message. */
function explained<Context, Response>(handle: (context: Context) => Response | Promise<Response>) {
  return async (context: Context): Promise<Response> => {
    try {
      return await handle(context);
    } catch (error) {
      if (error instanceof acp.RequestError) throw error;
      throw new acp.RequestError(error instanceof UsageError ? codes.invalidParams : codes.internal, messageOf(error));
    }
  };
}
