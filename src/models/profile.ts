import { readDefaults } from "../config/defaults.ts";
import { UsageError } from "../core/errors.ts";
import type { ModelTraits, ToolCalling } from "../core/model.ts";
import type { Settings } from "../core/settings.ts";

interface Family {
  window: number;
  calling?: ToolCalling;
  think: boolean | "low" | "medium" | "high";
  continues?: boolean;
  temperature: number;
  warming: number;
  hottest: number;
}

export const profiles = readDefaults<{
  native_from: number;
  small_below: number;
  control_tokens: string;
  base: Family;
  family: (Partial<Family> & { match: string })[];
}>("profiles");

/** What the server says of a model. */
export interface ModelFacts {
  name: string;
  architecture: string;
  billions?: number;
  abilities: string[];
  trainedWindow?: number;
  /** The Modelfile's own `num_ctx`, or the window that the server was started with. */
  ownWindow?: number;
  /** Ollama's. It tells whether a final assistant message is continued. */
  template?: string;
}

/** From a size as people write it: "135M", "7.6B", or within a name, as in Qwen3-30B-A3B. */
export function billionsIn(text: string): number | undefined {
  const [, size, unit = "B"] = /(?<![a-z\d.])(\d[\d.]*)\s*([MBT])(?![a-z\d])/i.exec(text) ?? [];
  return size ? Number(size) * 1000 ** ("MBT".indexOf(unit.toUpperCase()) - 1) : undefined;
}

export type Profile = Pick<Family, "think" | "temperature" | "warming" | "hottest"> & { traits: ModelTraits };

export function profileFor(
  facts: ModelFacts,
  settings: Pick<Settings, "context" | "temperature" | "tool_calling">,
): Profile {
  const fitting = profiles.family.filter(({ match }) =>
    new RegExp(match, "i").test(`${facts.name} ${facts.architecture}`),
  );
  const family: Family = Object.assign({}, profiles.base, ...fitting);
  const think = facts.abilities.includes("thinking") && family.think;
  const billions = facts.billions ?? profiles.native_from;
  const suitsNative = facts.abilities.includes("tools") && billions >= profiles.native_from;
  const automatic = suitsNative ? (family.calling ?? "native") : "guided";
  const leavesLastMessageOpen = /\$last|slice \$?\.Messages/.test(facts.template ?? "");
  return {
    think,
    temperature: settings.temperature ?? family.temperature,
    warming: family.warming,
    hottest: family.hottest,
    traits: {
      window: Math.min(settings.context ?? facts.ownWindow ?? family.window, facts.trainedWindow ?? Infinity),
      calling: settings.tool_calling === "auto" ? automatic : settings.tool_calling,
      // An opened reply leaves no room for a thought before it.
      continues: !think && (family.continues ?? leavesLastMessageOpen),
      small: billions < profiles.small_below,
      thinks: think !== false,
      vision: facts.abilities.includes("vision"),
    },
  };
}

/** Each draw of a request has its own seed, and is warmer than the last. No penalties: they work against copying code. */
export function samplingFor({ temperature, warming, hottest }: Profile, draw = 0) {
  return {
    temperature: Math.max(temperature, Math.min(temperature + draw * warming, hottest)),
    seed: draw + 1,
    presence_penalty: 0,
    frequency_penalty: 0,
  };
}

export function refuseUnfit({ name, abilities }: Pick<ModelFacts, "name" | "abilities">, { traits }: Profile): void {
  if (!abilities.includes("completion")) {
    const does = abilities.includes("embedding") ? "only makes embeddings" : "cannot chat";
    throw new UsageError(`${name} ${does}. Pick a chat model from \`freeai model list\`.`);
  }
  if (traits.calling === "native" && !abilities.includes("tools")) {
    throw new UsageError(`${name} has no native tool calls. Pass \`--tool-calling guided\`.`);
  }
}
