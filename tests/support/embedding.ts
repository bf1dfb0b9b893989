import { hashOf } from "../../src/index/hash.ts";
import { wordsOf } from "../../src/ranking/words.ts";
import { embedder, scriptedOllama } from "./ollama.ts";

/** Words that the stand-in takes to mean the same, so that a test can find something by meaning alone. */
const synonyms = { login: "authent", signin: "authent" };

function vectorOf(text, dimensions) {
  const vector = new Array(dimensions).fill(0.001);
  for (const word of wordsOf(text.replace(/^search_\w+: /, ""))) {
    vector[Number.parseInt(hashOf(synonyms[word] ?? word).slice(0, 6), 16) % dimensions] += 1;
  }
  return vector;
}

/** A scripted Ollama that embeds. `before` sees each request first, and returns true if it has answered it. */
export async function embeddingOllama({ dimensions = 256, models = [embedder], before } = {}) {
  const inputs = [];
  const embed = async ({ input }, response) => {
    if (await before?.(input, response)) return undefined;
    inputs.push(...input);
    return { embeddings: input.map((text) => vectorOf(text, dimensions)) };
  };
  return { ...(await scriptedOllama([], { models, routes: { "/api/embed": embed } })), inputs };
}

/** `count` small files, each with one function of its own. */
export const fillers = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [`lib/part${i}.py`, `def step_${i}(value):\n    return value + ${i}\n`]),
  );
