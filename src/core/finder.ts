import type { Place } from "./event.ts";

export interface Hit extends Place {
  score: number;
  /** The query names this definition exactly. */
  named: boolean;
}

/** Finds definitions and document sections for a query in a user's words, best first. Never returns a secret file. */
export interface Finder {
  /** `within` keeps to these files or folders. */
  find(query: string, options: { limit: number; within?: string[]; signal: AbortSignal }): Promise<Hit[]>;
}
