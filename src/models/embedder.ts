import { readDefaults } from "../config/defaults.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { ollamaName, type Server } from "../core/settings.ts";
import { ServerError, withOllama } from "./client.ts";
import { cloudRefusal, listModels, matchModels, refuseCloudName } from "./installed.ts";

export interface Passage {
  title: string;
  text: string;
}

export interface Embedder {
  name: string;
  /** Vectors may be compared only when this is the same: the model's digest and the prefixes in use. */
  identity: string;
  embedQuery(text: string, signal: AbortSignal): Promise<number[]>;
  /** Undefined for a passage that the server refuses however short it is cut. */
  embedPassages(passages: Passage[], signal: AbortSignal): Promise<(number[] | undefined)[]>;
}

/** An embedding model as its server offers it. */
export interface VectorSource {
  name: string;
  digest: string;
  vectorsOf(input: string[], signal: AbortSignal): Promise<number[][] | undefined>;
}

interface Templates {
  query: string;
  document: string;
}

const queryCharacters = 800;
const shortestCut = 100;

/** A UsageError says why there is none: the server is down, or the model is missing or not local. */
export async function openEmbedderOn(server: Server, wanted: string, signal: AbortSignal): Promise<Embedder> {
  if (server.name === ollamaName) return openEmbedder(server.url, wanted, signal);
  const { compatibleVectors } = await import("./openai/embed.ts");
  return embedderOver(await compatibleVectors(server, wanted, signal));
}

export async function openEmbedder(ollama: string, wanted: string, signal: AbortSignal): Promise<Embedder> {
  refuseCloudName(wanted);
  const [model] = matchModels(wanted, await listModels(ollama, signal));
  if (!model) throw new UsageError(`${wanted} is not installed. Add it with \`freeai model pull ${wanted}\`.`);
  if (model.remote) throw cloudRefusal(model.name);
  return embedderOver({
    ...model,
    vectorsOf: async (input, signal) =>
      (await withOllama(ollama, signal, (client) => client.embed({ model: model.name, input }))).embeddings,
  });
}

function embedderOver({ name, digest, vectorsOf }: VectorSource): Embedder {
  const { query, document } = templatesFor(name);

  async function embed(input: string[], signal: AbortSignal): Promise<number[][]> {
    const embeddings = (await vectorsOf(input, signal)) ?? [];
    const size = embeddings[0]?.length;
    if (!size || embeddings.length !== input.length || embeddings.some((vector) => vector.length !== size)) {
      throw new Error("the server's reply does not hold one vector for each text");
    }
    return embeddings;
  }

  /** One text that is too long fails its whole batch, so a refused batch is halved, and then the text itself. */
  async function embedPassages(passages: Passage[], signal: AbortSignal): Promise<(number[] | undefined)[]> {
    try {
      return await embed(
        passages.map((passage) => fill(document, passage)),
        signal,
      );
    } catch (error) {
      if (!isAboutInput(error)) throw error;
    }
    if (passages.length > 1) {
      const half = passages.length >> 1;
      const first = await embedPassages(passages.slice(0, half), signal);
      return [...first, ...(await embedPassages(passages.slice(half), signal))];
    }
    const shorter = passages
      .filter(({ text }) => text.length > shortestCut)
      .map(({ title, text }) => ({ title, text: text.slice(0, text.length >> 1) }));
    return shorter.length > 0 ? embedPassages(shorter, signal) : [undefined];
  }

  return {
    name,
    identity: JSON.stringify([name, digest, query, document]),
    embedPassages,
    async embedQuery(text, signal) {
      const [vector = []] = await embed([fill(query, { title: "", text: text.slice(0, queryCharacters) })], signal);
      return vector;
    },
  };
}

function templatesFor(name: string): Templates {
  const known = readDefaults<{ default: Templates; models: ({ name: string } & Partial<Templates>)[] }>("embedders");
  return { ...known.default, ...known.models.find((model) => name.toLowerCase().includes(model.name)) };
}

function fill(template: string, passage: Passage): string {
  return template.replace(/\{(title|text)\}/g, (_, part: keyof Passage) => passage[part]);
}

function isAboutInput(error: unknown): boolean {
  return (
    error instanceof ServerError &&
    (error.status === 413 || /length|context size|too (?:long|large)|NaN/.test(messageOf(error)))
  );
}
