import type { Model } from "../core/model.ts";
import { withOllama } from "../models/client.ts";

/** Newer servers keep displaced prompts in memory, so only unloading is sure to empty the cache. */
export async function unload(server: string, model: string, signal: AbortSignal): Promise<void> {
  await withOllama(server, signal, (client) => client.generate({ model, prompt: "", keep_alive: 0 }));
}

/** Leaves the model loaded as freeai wants it, with nothing of use in its cache. */
export async function coldStart(server: string, model: Model, signal: AbortSignal): Promise<void> {
  await unload(server, model.name, signal);
  await load(model, signal);
}

export async function load(model: Model, signal: AbortSignal): Promise<void> {
  await model.chat({ messages: [{ role: "system", content: "." }], maxTokens: 1 }, { signal });
}
