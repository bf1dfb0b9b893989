import { Agent, fetch, ProxyAgent, type Response } from "undici";
import { messageOf, UsageError } from "../core/errors.ts";
import { proxyFor } from "../web/route.ts";

/** The hub cannot be reached, or will not give this model. It has a `cause` when another try may help. */
export class Unavailable extends UsageError {}

const maxRedirects = 5;

/** Follows redirects itself, because each host has its own answer to "which proxy?" and only the hub gets the token. */
export async function getFromHub<T>(
  path: string,
  repository: string,
  headers: object,
  signal: AbortSignal,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const hub = endpoint();
  const token = process.env.HF_TOKEN?.trim();
  let url = new URL(path, hub);
  for (let hop = 0; hop <= maxRedirects; hop++) {
    const proxy = proxyFor(url, process.env);
    const dispatcher = proxy ? new ProxyAgent(proxy) : new Agent();
    const login: Record<string, string> =
      token && url.origin === hub.origin ? { authorization: `Bearer ${token}` } : {};
    try {
      const options = { dispatcher, signal, headers: { ...headers, ...login }, redirect: "manual" as const };
      const response = await fetch(url, options).catch((error) => {
        signal.throwIfAborted();
        throw unreachable(url.host, error);
      });
      if (response.ok) return await read(response);
      const location = response.headers.get("location");
      if (!location) throw refused(hub.host, repository, response.status);
      url = new URL(location, url);
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new Unavailable(`${hub.host} redirected more than ${maxRedirects} times.`);
}

function endpoint(): URL {
  const text = process.env.HF_ENDPOINT?.trim() || "https://huggingface.co";
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text.replace(/\/*$/, "/"));
  throw new UsageError(`HF_ENDPOINT is "${text}", which is not an http or https address.`);
}

function unreachable(host: string, cause: unknown): Unavailable {
  const reason = reasonOf(cause);
  const cure = /certificate/i.test(reason)
    ? "Set NODE_EXTRA_CA_CERTS to the file that holds your network's certificate."
    : "Check the network, HTTPS_PROXY and HF_ENDPOINT.";
  return new Unavailable(`${host} cannot be reached (${reason}). ${cure}`, { cause });
}

function refused(host: string, repository: string, status: number): Unavailable {
  const text = `${host} does not give ${repository} (HTTP ${status}).`;
  if (status === 429 || status >= 500) return new Unavailable(`${text} Try later.`, { cause: `HTTP ${status}` });
  return new Unavailable(`${text} Check the name; a gated model needs HF_TOKEN.`);
}

export const reasonOf = (error: unknown): string =>
  error instanceof Error && error.cause ? reasonOf(error.cause) : messageOf(error) || "no connection";
