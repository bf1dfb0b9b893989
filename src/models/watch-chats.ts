import { AsyncLocalStorage } from "node:async_hooks";
import type { Emit } from "../core/event.ts";

const watcher = new AsyncLocalStorage<Emit>();

/** Emits a `sent` event for each chat request that `work` makes, read from the very bytes that go out. */
export function watchChats<T>(emit: Emit, work: () => T): T {
  return watcher.run(emit, work);
}

/** A key travels in a header, so it never comes here. */
export function reportSent(url: string, body: string): void {
  const emit = watcher.getStore();
  if (!emit || !body) return;
  // These four are in the `request` event.
  const { messages, tools, format, response_format, ...options } = JSON.parse(body);
  if (messages) emit({ type: "sent", url, options });
}
