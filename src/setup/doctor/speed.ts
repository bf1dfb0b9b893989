import { randomUUID } from "node:crypto";
import { readDefaults } from "../../config/defaults.ts";
import type { Model, Usage } from "../../core/model.ts";
import { type Finding, ok, warning } from "./finding.ts";

const probe = readDefaults<{
  speed: Record<"line" | "request", string> & Record<"lines" | "slow_read" | "slow_write", number>;
}>("setup").speed;
const replyTokens = 32;
/** Below this, the time is the request's own overhead. */
const instantMs = 150;

/** Sends one prompt twice. The first time shows how fast it is read; the second, whether it had to be read again. */
export async function checkSpeed(model: Model, signal: AbortSignal): Promise<{ speed: Finding; cache: Finding }> {
  const ask = async (content: string, maxTokens: number): Promise<Usage> =>
    (await model.chat({ messages: [{ role: "user", content }], maxTokens }, { signal })).usage;
  const lines = Array.from({ length: probe.lines }, (_, index) => probe.line.replaceAll("{n}", String(index)));
  // The random start keeps an earlier run's cache out of it.
  const prompt = [randomUUID(), ...lines, probe.request].join("\n");

  await ask("Loading.", 2);
  const cold = await ask(prompt, 2);
  const warm = await ask(prompt, 2);
  const reply = await ask(prompt, replyTokens);

  // Not every server reports its own times.
  const readMs = (usage: Usage) => usage.readMs || usage.modelMs;
  const reads = Math.round((1000 * cold.promptTokens) / Math.max(1, readMs(cold)));
  const writes = Math.round((1000 * reply.outputTokens) / Math.max(1, reply.writeMs || reply.modelMs - warm.modelMs));
  const rates = `It reads ${reads} and writes ${writes} tokens a second.`;
  const times = `${cold.promptTokens} tokens took ${readMs(cold)} ms to read, and ${readMs(warm)} ms the second time.`;
  return {
    speed:
      reads >= probe.slow_read && writes >= probe.slow_write
        ? ok(rates)
        : warning(rates, "Close other heavy programs, plug the laptop in, or use a smaller model."),
    cache:
      readMs(warm) <= Math.max(instantMs, readMs(cold) / 2)
        ? ok(times)
        : warning(
            times,
            "Each step reads the whole prompt again. Stop other users of the server, upgrade it, or try another model.",
          ),
  };
}
