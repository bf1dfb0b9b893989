import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Ollama } from "ollama/browser";
import { hasCode, messageOf, UsageError } from "../core/errors.ts";

export class ServerError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export class ServerDown extends UsageError {}

/** Lends a client whose requests have no time limit, stop when `signal` does, and are closed afterwards. */
export async function withOllama<T>(
  server: string,
  signal: AbortSignal,
  use: (client: Ollama) => Promise<T>,
): Promise<T> {
  // The browser build never reads a file that a string happens to name.
  const { Ollama } = await import("ollama/browser");
  const finished = new AbortController();
  const either = AbortSignal.any([signal, finished.signal]);
  try {
    return await use(new Ollama({ host: server, fetch: (url, init) => request(String(url), init, either) }));
  } catch (error) {
    signal.throwIfAborted();
    if (hasCode(error, "ECONNREFUSED", "ENOTFOUND", "EHOSTUNREACH", "ENETUNREACH", "EAI_AGAIN", "ETIMEDOUT")) {
      throw new ServerDown(`Ollama is not answering at ${server}. Start it with \`ollama serve\`, or set OLLAMA_HOST.`);
    }
    throw error;
  } finally {
    finished.abort();
  }
}

/** Node's own fetch gives up after 300 silent seconds, which a laptop can spend reading a prompt. */
async function request(url: string, init: RequestInit | undefined, signal: AbortSignal): Promise<Response> {
  const http = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  const body = typeof init?.body === "string" ? init.body : "";
  const headers = { "content-type": "application/json", "content-length": Buffer.byteLength(body) };
  const outgoing = http.request(url, { method: init?.method, headers, signal, agent: false });
  // After the headers, the same error also reaches whoever reads the body.
  outgoing.on("error", () => {}).end(body);
  const [incoming] = (await once(outgoing, "response")) as [IncomingMessage];
  const status = incoming.statusCode ?? 0;
  // Left to the library, an error that is not JSON would be printed to standard output.
  if (status !== 200) throw new ServerError(status, errorIn(await text(incoming)) || `HTTP ${status}`);
  return new Response(Readable.toWeb(incoming) as ReadableStream);
}

function errorIn(body: string): string {
  try {
    return messageOf(JSON.parse(body).error ?? "");
  } catch {
    return body.trim().slice(0, 200);
  }
}
