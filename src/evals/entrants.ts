import { parseSetting } from "../config/settings-values.ts";
import { UsageError } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import { ollamaName, type Server, type Settings } from "../core/settings.ts";
import { openOn } from "../models/open-model.ts";

/** A model with its settings: one column of the results. */
export interface Entrant {
  name: string;
  model: Model;
  settings: Partial<Settings>;
}

/** The settings that bear on how a model does. The others keep their defaults, so the sandbox stays on. */
const tunable = ["assistance_level", "tool_calling", "temperature", "context"] as const;

/**
 * For each model, its one entrant, or the two that `ab` describes as `KEY=A,B`. Refuses a model that cannot run.
 * None has a fallback server, whose model would be scored under this one's name.
 */
export async function entrantsFor(
  { models, ab }: { models: (string | undefined)[]; ab?: string },
  user: Settings,
  server: Server,
  signal: AbortSignal,
): Promise<Entrant[][]> {
  const variants = ab === undefined ? [{ label: "", change: {} }] : variantsOf(ab);
  const kept = {
    ...Object.fromEntries([...tunable, "offline" as const].map((key) => [key, user[key]])),
    ...(server.name !== ollamaName && { servers: [server], active_server: server.name }),
  };
  const groups = new Map<string, Entrant[]>();
  for (const active_model of models) {
    for (const { label, change } of variants) {
      const model = await openOn(server, { ...user, ...change, active_model }, signal);
      const entrant = { name: model.name + label, model, settings: { ...kept, ...change, active_model: model.name } };
      const others = groups.get(model.name)?.filter(({ name }) => name !== entrant.name) ?? [];
      groups.set(model.name, [...others, entrant]);
    }
  }
  return [...groups.values()];
}

function variantsOf(ab: string): { label: string; change: Partial<Settings> }[] {
  const [, name = "", ...texts] = /^([^=]+)=([^,]+),([^,]+)$/.exec(ab) ?? [];
  const key = tunable.find((one) => one === name.trim().toLowerCase().replaceAll("-", "_"));
  if (!key) throw new UsageError(`--ab takes KEY=A,B, such as assistance_level=low,full. Keys: ${tunable.join(", ")}.`);
  const values = texts.map((text) => parseSetting(key, text));
  if (values[0] === values[1]) throw new UsageError("--ab needs two different values.");
  return values.map((value) => ({ label: ` ${key}=${value}`, change: { [key]: value } }));
}
