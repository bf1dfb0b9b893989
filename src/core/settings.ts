import type { ToolCalling } from "./model.ts";

export const levels = ["low", "full", "ultra"] as const;
export type Level = (typeof levels)[number];

/** As the embedder, or as a project's check: there is to be none. */
export const isNone = (value: string | undefined) => value?.toLowerCase() === "none";

/** The name of the server that needs no adding: the one at OLLAMA_HOST. */
export const ollamaName = "ollama";

export interface Server {
  name: string;
  /** The base of its API. */
  url: string;
  /** The environment variable that holds its key. */
  key_variable?: string;
}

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
  /** The OpenAI-compatible servers that the user has added. */
  servers?: Server[];
  /** Where `active_model` and `embedding_model` run. Left out: on Ollama. */
  active_server?: string;
  embedding_server?: string;
  /** Tried in order when the active server does not answer. */
  fallback_servers?: string[];
  /** The model last used on each server, by the server's name. */
  server_models?: Record<string, string>;
}
