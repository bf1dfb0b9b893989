import type { ModelTraits } from "../core/model.ts";

/** In tokens, unless named otherwise. */
export interface Budget {
  /** Kept free for the reply. */
  reply: number;
  gather: number;
  /** How many hits gathering shows. */
  hits: number;
  /** Further hits are listed, a line each. A small model is only distracted by them. */
  listsLeads: boolean;
  /** One `read`, or one tool's output. */
  read: number;
  rules: number;
  /** Past this, a task starts from a summary of the earlier ones: writing slows as the prompt grows, cached or not. */
  carried: number;
  skills: number;
  /** The longest piece that a guided edit rewrites whole. */
  rewrite: number;
}

/** Shares of the window, with ceilings: on a laptop, time runs out before a large window does. */
export function budgetFor({ window, small }: ModelTraits): Budget {
  const share = (part: number, ceiling: number) => Math.min(Math.floor(window * part), ceiling);
  return {
    reply: share(0.25, 8192),
    gather: share(0.22, small ? 800 : 3000),
    hits: small ? 3 : 6,
    listsLeads: !small,
    read: share(0.2, small ? 1000 : 6000),
    carried: share(0.4, small ? 1500 : 16_000),
    rules: share(0.1, 1500),
    skills: share(0.3, 6000),
    rewrite: share(0.12, small ? 200 : 900),
  };
}
