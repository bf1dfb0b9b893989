import { messageOf, UsageError } from "../../core/errors.ts";
import type { Server } from "../../core/settings.ts";
import type { ListedModel } from "../catalog.ts";
import { ServerDown } from "../client.ts";
import { matchModels } from "../installed.ts";
import { billionsIn } from "../profile.ts";
import { json } from "./api.ts";

/** The standard names a server's models and nothing more. Each of these tells the rest in its own way. */
export type Dialect = "llama.cpp" | "vllm" | "lm-studio" | "plain";

export interface OfferedModel extends ListedModel {
  architecture?: string;
  window?: number;
}

interface Survey {
  dialect: Dialect;
  models: OfferedModel[];
}

interface Card {
  id: string;
  owned_by?: string;
  /** vLLM's. `root` is the model's own name, where `id` is an alias. */
  root?: string;
  max_model_len?: number;
  /** llama.cpp's. */
  meta?: { vocab_type?: number; n_params?: number; size?: number };
}

interface StudioCard {
  key: string;
  type: "llm" | "embedding";
  architecture?: string;
  size_bytes: number;
  params_string?: string;
  loaded_instances?: { config: { context_length: number } }[];
  capabilities?: { vision: boolean; trained_for_tool_use: boolean };
}

/** Listing takes no work, so a longer silence is a host that is not there. */
const patienceMs = 10_000;
/** llama.cpp's number for the WordPiece vocabulary, which only encoders use. */
const wordPiece = 3;

export async function survey(server: Server, signal: AbortSignal): Promise<Survey> {
  const timeUp = AbortSignal.timeout(patienceMs);
  try {
    return await ask(server, AbortSignal.any([signal, timeUp]));
  } catch (error) {
    if (error instanceof UsageError || signal.aborted) throw error;
    if (timeUp.aborted) throw new ServerDown(`${server.name} is not answering at ${server.url}: no reply in 10 s.`);
    const cause = messageOf(error).trim();
    throw new ServerDown(
      `${server.url} does not answer as an OpenAI-compatible server does (${cause}). Check the address.`,
    );
  }
}

async function ask(server: Server, signal: AbortSignal): Promise<Survey> {
  const { data: cards } = await json<{ data?: Card[] }>(server, { path: "models" }, signal);
  if (!Array.isArray(cards) || cards.some((card) => typeof card?.id !== "string")) {
    throw new Error("it sent no list of models");
  }
  const models = cards.map(fromCard);
  if (cards[0]?.owned_by === "llamacpp") return { dialect: "llama.cpp", models };
  if (cards[0]?.owned_by === "vllm") return { dialect: "vllm", models };

  const own = <T>(path: string) => json<T>(server, { path }, signal).catch(() => signal.throwIfAborted());
  const [studio, ollama] = await Promise.all([
    own<{ models?: StudioCard[] }>("../api/v1/models"),
    own<{ version?: string }>("../api/version"),
  ]);
  if (studio?.models?.[0]?.key) return { dialect: "lm-studio", models: studio.models.map(fromStudioCard) };
  // Through this API it cuts a long prompt in silence, and nothing marks the models that it forwards to its cloud.
  if (ollama?.version) throw new UsageError(`${server.url} is Ollama. To use it, set OLLAMA_HOST to its address.`);
  return { dialect: "plain", models };
}

function fromCard({ id, root, max_model_len, meta }: Card): OfferedModel {
  const billions = meta?.n_params ? meta.n_params / 1e9 : billionsIn(root ?? id);
  return {
    name: id,
    architecture: root,
    bytes: meta?.size ?? 0,
    digest: String(meta?.size ?? root ?? ""),
    parameters: billions ? (billions < 1 ? `${Math.round(billions * 1000)}M` : `${billions.toFixed(1)}B`) : "",
    remote: false,
    abilities: [meta?.vocab_type === wordPiece || /embed/i.test(id) ? "embedding" : "completion"],
    window: max_model_len ?? undefined,
  };
}

function fromStudioCard(card: StudioCard): OfferedModel {
  return {
    name: card.key,
    architecture: card.architecture,
    bytes: card.size_bytes,
    digest: String(card.size_bytes),
    parameters: card.params_string ?? "",
    remote: false,
    abilities: [
      card.type === "embedding" ? "embedding" : "completion",
      ...(card.capabilities?.trained_for_tool_use ? ["tools"] : []),
      ...(card.capabilities?.vision ? ["vision"] : []),
    ],
    window: card.loaded_instances?.[0]?.config.context_length,
  };
}

/** The model of that name or, with no name, the only one. llama.cpp would answer to any name, with what it has. */
export function offered<Model extends ListedModel>(server: Server, models: Model[], wanted?: string): Model {
  const [model, other] = wanted ? matchModels(wanted, models) : models;
  if (model && !other) return model;
  const names = models.slice(0, 10).map(({ name }) => name);
  if (!wanted && !model) throw new UsageError(`${server.name} has no model that can do this. Load one there.`);
  const problem = wanted ? `${server.name} does not serve ${wanted}.` : `No model is chosen on ${server.name}.`;
  const cure = `It has ${names.join(", ")}. Pick one with: freeai server use ${server.name} MODEL`;
  throw new UsageError(`${problem} ${names.length > 0 ? cure : "Load one there."}`);
}
