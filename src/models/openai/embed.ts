import { UsageError } from "../../core/errors.ts";
import type { Server } from "../../core/settings.ts";
import type { VectorSource } from "../embedder.ts";
import { matchModels } from "../installed.ts";
import { json } from "./api.ts";
import { survey } from "./survey.ts";

interface Embeddings {
  data?: { index: number; embedding: number[] }[];
}

export async function compatibleVectors(server: Server, wanted: string, signal: AbortSignal): Promise<VectorSource> {
  const [model] = matchModels(wanted, (await survey(server, signal)).models);
  if (!model) {
    throw new UsageError(
      `${server.name} does not serve ${wanted}. Run \`freeai server use ${server.name} --embeddings\`.`,
    );
  }
  return {
    name: model.name,
    digest: model.digest,
    async vectorsOf(input, signal) {
      const body = { model: model.name, input, encoding_format: "float" };
      const { data } = await json<Embeddings>(server, { path: "embeddings", body }, signal);
      return data?.toSorted((a, b) => a.index - b.index).map(({ embedding }) => unit(embedding));
    },
  };
}

/** The index compares vectors of length one. Ollama always gives those; other servers need not. */
function unit(vector: number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}
