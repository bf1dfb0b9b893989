import type { ToolCalling } from "./model.ts";

export const levels = ["low", "full", "ultra"] as const;
export type Level = (typeof levels)[number];

/** config.json, under its own key names, with defaults filled in. */
export interface Settings {
  active_model?: string;
  assistance_level: Level;
  embedding_model: string;
  tool_calling: ToolCalling | "auto";
  /** These two override the model's profile. */
  temperature?: number;
  context?: number;
  approve_each_diff: boolean;
  sandbox: boolean;
  offline: boolean;
  /** Refuses every write. It is never saved. */
  read_only?: boolean;
  /** Offer the web tools to every task, not only to those that ask for the web. */
  web: boolean;
  searxng_url?: string;
}
