import { isIPv6 } from "node:net";
import { dialable } from "../config/settings-servers.ts";
import { UsageError } from "../core/errors.ts";

const defaultPort = 11434;

/** The server's base URL, from OLLAMA_HOST in any form that Ollama itself accepts. */
export function serverUrl(env: NodeJS.ProcessEnv): string {
  const given = (env.OLLAMA_HOST ?? "").replace(/^[\s"']+|[\s"']+$/g, "");
  const text = given.includes("://") ? given : `http://${withHostAndPort(given)}`;
  if (!URL.canParse(text) || !/^https?:/i.test(text)) {
    throw new UsageError(`OLLAMA_HOST is "${given}", which is not an address. Set it like 127.0.0.1:${defaultPort}.`);
  }
  const url = dialable(new URL(text));
  const port = url.port || (url.protocol === "https:" ? 443 : 80);
  // People paste the address of an API, not of the server.
  const path = url.pathname.replace(/(\/v1|\/api)?\/*$/, "");
  return `${url.protocol}//${url.hostname}:${port}${path}`;
}

function withHostAndPort(given: string): string {
  // Asked only of a likely address: its first call compiles a large pattern.
  if (/:.*:/.test(given) && isIPv6(given)) return `[${given}]:${defaultPort}`;
  if (/^:?\d+$/.test(given)) return `127.0.0.1:${given.replace(":", "")}`;
  const [authority = "", ...path] = given.split("/");
  const host = authority || "127.0.0.1";
  return [/:\d+$/.test(host) ? host : `${host}:${defaultPort}`, ...path].join("/");
}
