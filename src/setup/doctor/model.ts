import type { ModelResponse } from "ollama/browser";
import { isAtLeast } from "../../config/versions.ts";
import { messageOf } from "../../core/errors.ts";
import type { Model } from "../../core/model.ts";
import { isNone, ollamaName, type Server, type Settings } from "../../core/settings.ts";
import { modelsOn } from "../../models/catalog.ts";
import { withOllama } from "../../models/client.ts";
import { openEmbedderOn } from "../../models/embedder.ts";
import { listModels } from "../../models/installed.ts";
import { embeddingServer } from "../../models/servers.ts";
import { catalogue, fitting, machineMemory } from "../catalogue.ts";
import { findOllama, officialCommand } from "../ollama-program.ts";
import { isLocal, ollamaVersion } from "../ollama-server.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";

const smallestGoodWindow = 8192;
/** Beyond this share of the memory, the system and the user's other programs push the model into swap. */
const comfortableShare = 0.7;

const gigabytes = (bytes: number) => `${(bytes / 2 ** 30).toFixed(1)} GB`;

export async function checkServer(server: Server, home: string, signal: AbortSignal): Promise<Finding> {
  if (server.name === ollamaName) return checkOllama(server.url, home, signal);
  await modelsOn(server, signal);
  return ok(`${server.name} at ${server.url}`);
}

async function checkOllama(server: string, home: string, signal: AbortSignal): Promise<Finding> {
  const version = await ollamaVersion(server, signal);
  if (!version) {
    const silent = `Ollama is not answering at ${server}.`;
    if (!isLocal(server)) return problem(silent, "Start it there, or unset OLLAMA_HOST.");
    return problem(silent, `To ${findOllama(home) ? "start" : "install"} it: freeai setup`);
  }
  const found = `Ollama ${version} at ${server}`;
  // A build from source calls itself 0.0.0.
  if (version === "0.0.0" || isAtLeast(version, catalogue.oldest_ollama)) return ok(found);
  return warning(
    `${found} cuts a long prompt in silence.`,
    `Upgrade to ${catalogue.oldest_ollama} or later: ${officialCommand()}`,
  );
}

export function checkWindow({ name, traits }: Model): Finding {
  const found = `${name}, a window of ${traits.window} tokens, ${traits.calling} calls`;
  if (traits.window >= smallestGoodWindow) return ok(found);
  return warning(`${found}. Few files fit.`, "Run `freeai config --context 8k`, or use a model with a longer window.");
}

/** A loaded model's size includes its window. Otherwise only its weights are known. */
export async function checkMemory(server: string, model: Model, signal: AbortSignal): Promise<Finding> {
  const { models } = await withOllama(server, signal, (client) => client.ps());
  const loaded: Partial<ModelResponse> | undefined = models?.find(({ name }) => name === model.name);
  const weights = (await listModels(server, signal)).find(({ name }) => name === model.name)?.bytes ?? 0;
  const bytes = loaded?.size ?? weights;
  const onGpu = loaded?.size_vram ?? 0;
  const takes = loaded
    ? `It takes ${gigabytes(bytes)}, ${Math.round((100 * onGpu) / (bytes || 1))}% on a GPU`
    : `Its weights take ${gigabytes(bytes)}`;
  if (!isLocal(server)) return ok(`${takes}, on another machine.`);
  const memory = machineMemory();
  const found = `${takes}. This machine has ${gigabytes(memory)}.`;
  // A Mac's GPU has no memory of its own.
  const inMemory = process.platform === "darwin" ? bytes : bytes - onGpu;
  if (inMemory <= memory * comfortableShare) return ok(found);
  const cure = `Run \`freeai config --context 4k\`, or \`freeai setup --model ${fitting(catalogue.chat, memory)[0]?.name}\`.`;
  return (loaded && inMemory > memory ? problem : warning)(found, cure);
}

export async function checkEmbedder(server: string, settings: Settings, signal: AbortSignal): Promise<Finding> {
  if (isNone(settings.embedding_model)) return ok("None, as you set it.");
  try {
    const embedder = await openEmbedderOn(embeddingServer(server, settings), settings.embedding_model, signal);
    return ok(embedder.name);
  } catch (error) {
    return warning("Search goes by names and words only.", messageOf(error));
  }
}
