import { readDefaults } from "../config/defaults.ts";
import type { Level } from "../core/settings.ts";

export interface LevelLimits {
  /** The most that one tool output may take. */
  outputTokens: number;
  /** The cap on a prose answer. */
  replyTokens: number;
  /** Tries at a failing check. */
  attempts: number;
  /** What a small model may write while it tries other drafts. */
  searchTokens: number;
  report: "explained" | "plain" | "terse";
  /** How to reply. A small model heeds it only when it comes just before the reply. */
  style: string;
}

type Ruleset = Record<Level, string> & { always?: string };

export function levelOf(level: Level): LevelLimits {
  return {
    ...readDefaults<Record<Level, LevelLimits>>("levels")[level],
    style: readDefaults<Ruleset>("rulesets/caveman")[level],
  };
}

/** The three rulesets as the model reads them, one to a line. */
export function rulesetsFor(level: Level): string {
  return ["headroom", "caveman", "ponytail"]
    .map((name) => readDefaults<Ruleset>(`rulesets/${name}`))
    .map((ruleset) => [ruleset[level], ruleset.always].join(" ").trim())
    .join("\n");
}

/** Drops pleasantries from both ends of a reply. A reply that holds nothing else is left as it is. */
export function dropFiller(reply: string): string {
  const { filler } = readDefaults<{ filler: { opening: string[]; closing: string[] } }>("rulesets/caveman");
  const opening = new RegExp(`^(?:(?:${filler.opening.join("|")})(?:\\s+|$))+`, "i");
  const closing = new RegExp(`(?<=^|[.!?] |\\n)(?:(?:${filler.closing.join("|")})\\s*)+$`, "i");
  const body = reply.trim().replace(opening, "");
  const endsInsideCode = (body.match(/^ *```/gm)?.length ?? 0) % 2 === 1;
  return (endsInsideCode ? body : body.replace(closing, "")).trimEnd() || reply.trim();
}
