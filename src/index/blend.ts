import { bestFirst } from "../ranking/rank.ts";
import type { Query } from "./query.ts";
import type { KeyedCandidate } from "./rows.ts";
import { type Scored, weightOf } from "./score.ts";

/** What the nearest chunk by meaning gains, against 1 for the best by words. */
const meaningWorth = 0.35;

/**
 * Adds meaning to words. Each embedder has its own range of similarities, so they are stretched from the farthest of
 * those found to the nearest. `share` is how much of the project is embedded: until all is, meaning would favour
 * whatever came first, so it counts for less.
 */
export function blend(
  query: Query,
  chunks: KeyedCandidate[],
  byWords: Scored<KeyedCandidate>[],
  similarities: Map<string, number>,
  share: number,
): Scored[] {
  const nearest = Math.max(...similarities.values());
  const farthest = Math.min(...similarities.values());
  const words = new Map(byWords.map((scored) => [scored.chunk, scored]));
  // When nothing matches the words well, meaning decides.
  const best = Math.max(byWords[0]?.score ?? 0, 0.8);

  const scored = chunks.map((chunk) => {
    const { score = 0, named = false } = words.get(chunk) ?? {};
    const closeness = ((similarities.get(chunk.key) ?? farthest) - farthest) / (nearest - farthest || 1);
    return { chunk, named, score: score + best * meaningWorth * share * closeness * weightOf(query, chunk) };
  });
  return bestFirst(scored.filter(({ score }) => score > 0));
}
