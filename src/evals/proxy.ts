import { once } from "node:events";
import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { request as httpsRequest } from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Exchange {
  path: string;
  body: string;
  /** Streams the server's reply to the client. Gives its whole lines, as far as the client stayed, unless it failed. */
  forward(): Promise<string | undefined>;
  /** Answers in the server's place. */
  answer(lines: Buffer): void;
}

export interface ModelProxy {
  url: string;
  /** Resolves once every exchange has been handled. */
  close(): Promise<void>;
}

/** Stands on loopback in front of the model server. */
export async function startProxy(upstream: string, handle: (exchange: Exchange) => Promise<void>): Promise<ModelProxy> {
  const exchanges: Promise<void>[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    const path = incoming.url?.startsWith("/") ? incoming.url : "/";
    await handle({
      path,
      body: body.toString(),
      forward: () => forward(new URL(upstream + path), incoming, body, response),
      answer: (lines) => response.writeHead(200, { "content-type": "application/x-ndjson" }).end(lines),
    });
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
    },
  };
}

async function forward(
  url: URL,
  { method, headers }: IncomingMessage,
  body: Buffer,
  response: ServerResponse,
): Promise<string | undefined> {
  const clientLeft = new AbortController();
  response.once("close", () => clientLeft.abort());
  const request = url.protocol === "https:" ? httpsRequest : httpRequest;
  const options = { method, headers: { ...headers, host: url.host }, signal: clientLeft.signal, agent: false };
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options).on("response", resolve).on("error", reject).end(body);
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
