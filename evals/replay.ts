import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { replaceFile } from "../src/config/replace-file.ts";

export interface ReplayProxy {
  url: string;
  /** Stops the proxy, and returns how many calls it answered from the store. */
  close(): Promise<number>;
}

const STORE_VERSION = "v1";

/** Test output holds timings and object addresses that differ in otherwise equal requests. */
const VOLATILE = /\d+\.\d+ ?m?s\b|duration_ms:? [\d.]+|0x[0-9a-f]{8,}/g;

/** Stands in front of Ollama for one task: records each chat reply, and replays a known one. */
export async function startReplayProxy(folder: string, upstream: URL): Promise<ReplayProxy> {
  const store = join(folder, STORE_VERSION);
  mkdirSync(store, { recursive: true });
  const timesAsked = new Map<string, number>();
  const exchanges: Promise<void>[] = [];
  let replayed = 0;

  /** A request sent twice in one task asks for another candidate, so each has its own file. */
  function fileFor(body: Buffer): string {
    const hash = createHash("sha256").update(body.toString().replace(VOLATILE, "")).digest("hex");
    const count = (timesAsked.get(hash) ?? 0) + 1;
    timesAsked.set(hash, count);
    return join(store, `${hash}-${count}.jsonl`);
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    const file = incoming.url === "/api/chat" ? fileFor(body) : undefined;
    if (file && existsSync(file)) {
      replayed += 1;
      response.writeHead(200, { "content-type": "application/x-ndjson" }).end(readFileSync(file));
      return;
    }
    const reply = await forward(upstream, incoming, body, response);
    if (file && reply) await replaceFile(file, reply);
  }

  const server = createServer((incoming, response) => {
    exchanges.push(serve(incoming, response).catch(() => void response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all(exchanges);
      return replayed;
    },
  };
}

/** Streams the server's reply to the client, and returns the part that is worth keeping. */
async function forward(
  upstream: URL,
  { url = "/", method, headers }: IncomingMessage,
  body: Buffer,
  response: ServerResponse,
): Promise<string | undefined> {
  const clientLeft = new AbortController();
  response.once("close", () => clientLeft.abort());
  const outgoing = request(upstream, {
    path: url,
    method,
    headers: { ...headers, host: upstream.host },
    signal: clientLeft.signal,
    agent: false,
  });
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    outgoing.on("response", resolve).on("error", reject).end(body);
  });
  response.writeHead(reply.statusCode ?? 502, reply.headers);
  let text = "";
  try {
    for await (const chunk of reply.setEncoding("utf8")) {
      text += chunk;
      response.write(chunk);
    }
    response.end();
  } catch (error) {
    if (!clientLeft.signal.aborted) throw error;
    text = text.slice(0, text.lastIndexOf("\n") + 1);
  }
  return reply.statusCode === 200 && !/^\{"error"/m.test(text) ? text : undefined;
}
