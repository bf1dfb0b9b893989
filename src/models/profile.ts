import { readDefaults } from "../config/defaults.ts";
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
  suggested: string;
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
  /** The Modelfile's own `num_ctx` and stop strings. */
  ownWindow?: number;
  ownStops: string[];
  template: string;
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
  const leavesLastMessageOpen = /\$last|slice \$?\.Messages/.test(facts.template);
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
