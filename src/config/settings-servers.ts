import { UsageError } from "../core/errors.ts";
import { ollamaName, type Server, type Settings } from "../core/settings.ts";
import type { JsonObject } from "./json-file.ts";
import { parseSetting } from "./settings-values.ts";

export function readServers(stored: JsonObject, file: string): Partial<Settings> {
  const label = (key: string) => `In ${file}, "${key}"`;
  function listOf<Item>(key: string, read: (item: unknown) => Item): Item[] | undefined {
    const list = stored[key] ?? undefined;
    if (list === undefined || Array.isArray(list)) return list?.map(read);
    throw new UsageError(`${label(key)} must be a list.`);
  }
  const models = Object.entries(stored.server_models ?? {}).map(([server, model]) => [
    server,
    parseSetting("active_model", String(model), label("server_models")),
  ]);
  return {
    servers: listOf("servers", (server) => parseServer(Object(server), `In ${file}, a server's`)),
    fallback_servers: listOf("fallback_servers", (name) =>
      parseSetting("active_server", String(name), label("fallback_servers")),
    ),
    server_models: models.length > 0 ? Object.fromEntries(models) : undefined,
  };
}

/** `whose` opens an error. No error repeats the address or the variable: a key may have been put there by mistake. */
export function parseServer(given: { [Key in keyof Server]?: unknown }, whose: string): Server {
  const name = parseSetting("active_server", String(given.name ?? ""), `${whose} name`);
  if (name === ollamaName) throw new UsageError(`${whose} name cannot be ${name}, which is the one at OLLAMA_HOST.`);
  const key_variable = given.key_variable ? String(given.key_variable) : undefined;
  if (key_variable && !/^[a-z_]\w*$/i.test(key_variable)) {
    throw new UsageError(`${whose} key must be given as the name of an environment variable, such as VLLM_API_KEY.`);
  }
  return { name, url: apiUrl(String(given.url ?? "").trim(), whose), key_variable };
}

function apiUrl(given: string, whose: string): string {
  const text = /^[^/]+:\d+(\/|$)/.test(given) ? `http://${given}` : given;
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) {
    throw new UsageError(`${whose} address must be an http or https address, such as http://127.0.0.1:8080.`);
  }
  const url = new URL(text);
  if (url.username || url.password || url.search) {
    throw new UsageError(`${whose} address would be stored, so it may hold no password or query. Use --key-variable.`);
  }
  // People paste the address of the server, of its API or of one endpoint.
  const path = url.pathname.replace(/(\/(chat\/completions|models|embeddings))?\/*$/, "");
  return `${dialable(url).origin}${path}${/\/v\d/.test(path) ? "" : "/v1"}`;
}

/** A server may listen on every address, but a client cannot dial that everywhere. */
export function dialable(url: URL): URL {
  const loopback = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" }[url.hostname];
  return loopback ? Object.assign(new URL(url), { hostname: loopback }) : url;
}
