import { messageOf } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import { ollamaName, type Server, type Settings } from "../core/settings.ts";
import { ServerDown } from "./client.ts";
import { openOnOllama } from "./open-on-ollama.ts";
import { KeptDropping } from "./served-model.ts";
import { Offline, permitted, serverNamed } from "./servers.ts";

/** The active model on the active server, or on the first fallback that works. `warn` is told of each switch. */
export async function openModel(
  ollama: string,
  settings: Settings,
  signal: AbortSignal,
  warn: (text: string) => void = () => {},
): Promise<Model> {
  const active = serverNamed(ollama, settings, settings.active_server);
  const fallbacks = (settings.fallback_servers ?? []).filter((name) => name !== active.name);
  if (fallbacks.length === 0) return openOn(active, settings, signal);
  let serving = active.name;

  async function fallBack(cause: unknown, tool_calling: Settings["tool_calling"], signal: AbortSignal): Promise<Model> {
    if (![ServerDown, KeptDropping, Offline].some((kind) => cause instanceof kind)) throw cause;
    const reasons = [messageOf(cause)];
    for (const name of [active.name, ...fallbacks].filter((each) => each !== serving)) {
      const active_model = name === active.name ? settings.active_model : settings.server_models?.[name];
      try {
        const server = serverNamed(ollama, settings, name);
        const model = await openOn(server, { ...settings, active_model, tool_calling }, signal);
        const why = cause instanceof Offline ? "is not on this machine" : "is not answering";
        warn(`The server ${serving} ${why}. Switched to ${model.name} on ${name} (${server.url}).`);
        serving = name;
        return model;
      } catch (error) {
        signal.throwIfAborted();
        reasons.push(`Fallback ${name}: ${messageOf(error)}`);
      }
    }
    throw new ServerDown(reasons.join("\n"));
  }

  let current = await openOn(active, settings, signal).catch((error) => fallBack(error, settings.tool_calling, signal));
  return {
    get name() {
      return current.name;
    },
    get traits() {
      return current.traits;
    },
    async chat(request, listener) {
      for (let switches = 0; ; switches++) {
        try {
          return await current.chat(request, listener);
        } catch (error) {
          if (switches === fallbacks.length) throw error;
          // The conversation so far is written in one way of calling tools.
          current = await fallBack(error, current.traits.calling, listener.signal);
          listener.onRetry?.("The reply was lost");
        }
      }
    },
  };
}

export async function openOn(server: Server, settings: Settings, signal: AbortSignal): Promise<Model> {
  const { name, url } = permitted(server, settings);
  if (name === ollamaName) return openOnOllama(url, settings, signal);
  return (await import("./openai/open.ts")).openCompatible(server, settings, signal);
}
