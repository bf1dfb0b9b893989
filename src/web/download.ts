import { once } from "node:events";
import { MIMEType } from "node:util";
import { fetch, type Response } from "undici";
import { hasCode, messageOf, Refusal } from "../core/errors.ts";
import { routeTo } from "./route.ts";

export interface Download {
  /** After redirects. */
  url: string;
  /** Such as `text/html`. */
  type: string;
  text: string;
}

export const timeLimitMs = 15_000;
const maxBytes = 3_000_000;
const maxRedirects = 5;
const redirects = [301, 302, 303, 307, 308];
const blocks = [401, 403, 407, 418, 429, 451];
const textual = /^text\/|[/+](json|xml|javascript|yaml|toml)$/;

/** Gets a text from the web, within limits of size and time. Every failure but a cancel is a `Refusal`. */
export async function download(url: URL, trusted: string[], signal: AbortSignal): Promise<Download> {
  const timeout = AbortSignal.timeout(timeLimitMs);
  const either = AbortSignal.any([signal, timeout]);
  try {
    // A name lookup cannot be cancelled, so it is left behind.
    const stopped = once(either, "abort").then(() => Promise.reject(either.reason));
    return await Promise.race([follow(url, trusted, either), stopped]);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Refusal) throw error;
    throw timeout.aborted ? tooSlow(url.host) : unreachable(url.host, error);
  }
}

export function tooSlow(host: string): Refusal {
  return new Refusal(`${host} took over ${timeLimitMs / 1000} s.`);
}

function unreachable(host: string, error: unknown): Refusal {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  if (hasCode(cause, "ENOTFOUND")) return new Refusal(`Offline, or there is no such site: ${host} was not found.`);
  const isOffline = hasCode(cause, "EAI_AGAIN", "ENETUNREACH", "ENETDOWN", "EHOSTUNREACH", "UND_ERR_CONNECT_TIMEOUT");
  if (isOffline) return new Refusal(`Offline: ${host} cannot be reached.`);
  if (hasCode(cause, "ECONNREFUSED")) return new Refusal(`Offline: nothing answers at ${host}, or at the proxy.`);
  return new Refusal(`Could not fetch from ${host}: ${messageOf(cause)}`);
}

async function follow(start: URL, trusted: string[], signal: AbortSignal): Promise<Download> {
  let url = start;
  for (let hop = 0; hop <= maxRedirects; hop++) {
    signal.throwIfAborted();
    if (url.username || url.password) throw new Refusal("An address with a user name or password is not fetched.");
    const dispatcher = await routeTo(url, trusted);
    try {
      const headers = { "user-agent": "Mozilla/5.0 (compatible; freeai)", accept: "text/html, text/*, */*;q=0.5" };
      const response = await fetch(url, { dispatcher, signal, headers, redirect: "manual" });
      const location = response.headers.get("location");
      if (!location || !redirects.includes(response.status)) return await read(response, url);
      url = new URL(location, url);
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new Refusal(`${start.host} redirected more than ${maxRedirects} times.`);
}

async function read(response: Response, url: URL): Promise<Download> {
  const { status, headers, body } = response;
  if (blocks.includes(status)) throw new Refusal(`Blocked: ${url.host} refused the request (HTTP ${status}).`);
  if (!response.ok) throw new Refusal(`${url.host} answered HTTP ${status}.`);
  const { essence: type, params } = new MIMEType(headers.get("content-type") ?? "text/plain");
  if (!textual.test(type)) throw new Refusal(`That address holds ${type}, which is not text.`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Counted after decompression, whatever length the server claims.
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new Refusal(`That page is over ${maxBytes / 1e6} MB.`);
    chunks.push(chunk);
  }
  return {
    url: url.href,
    type,
    text: new TextDecoder(params.get("charset") ?? undefined).decode(Buffer.concat(chunks)),
  };
}
