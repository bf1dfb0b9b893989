import type { ShowResponse } from "ollama/browser";
import { UsageError } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import type { Settings } from "../core/settings.ts";
import { withOllama } from "./client.ts";
import { cloudRefusal, listModels, matchModels, refuseCloudName } from "./installed.ts";
import { ollamaModel } from "./ollama-model.ts";
import { billionsIn, type ModelFacts, profileFor, refuseUnfit } from "./profile.ts";

/** Finds the active model and makes sure that it is local and can chat, before any of the user's text is sent. */
export async function openOnOllama(server: string, settings: Settings, signal: AbortSignal): Promise<Model> {
  const name = await installedName(server, settings.active_model, signal);
  const [shown, { version }] = await withOllama(server, signal, (client) =>
    Promise.all([client.show({ model: name }), client.version().catch(() => ({ version: "0" }))]),
  );
  if ("remote_host" in shown && shown.remote_host) throw cloudRefusal(name);
  const facts = factsOf(name, shown);
  const profile = profileFor(facts, settings);
  refuseUnfit(facts, profile);
  return ollamaModel(server, { name, version, profile, ownStops: facts.ownStops });
}

async function installedName(server: string, wanted: string | undefined, signal: AbortSignal): Promise<string> {
  if (wanted) refuseCloudName(wanted);
  const installed = await listModels(server, signal);
  if (!wanted) {
    throw new UsageError(
      installed.length > 0
        ? "No model is chosen. See `freeai model list`, then run `freeai model use NAME` or pass `--model NAME`."
        : "No model is installed. Get one that fits this machine with `freeai setup`.",
    );
  }
  const [model, ...others] = matchModels(wanted, installed).filter(
    (match, _, all) => all.length === 1 || !match.remote,
  );
  if (!model) throw new UsageError(`${wanted} is not installed. Get it with \`freeai model pull ${wanted}\`.`);
  if (others.length > 0) {
    throw new UsageError(
      `${wanted} has several tags. Name one: ${[model, ...others].map(({ name }) => name).join(", ")}.`,
    );
  }
  refuseCloudName(model.name);
  if (model.remote) throw cloudRefusal(model.name);
  return model.name;
}

function factsOf(name: string, shown: ShowResponse): ModelFacts & { ownStops: string[] } {
  // Typed as a Map by the library, but it arrives as a plain object.
  const info = (shown.model_info ?? {}) as unknown as Record<string, string | number | undefined>;
  const architecture = String(info["general.architecture"] ?? shown.details?.family ?? "");
  const parameter = (key: string) =>
    [...(shown.parameters ?? "").matchAll(new RegExp(`^${key}\\s+(.+?)\\s*$`, "gm"))].map(([, value = ""]) => value);
  return {
    name,
    architecture,
    billions: billionsIn(shown.details?.parameter_size ?? ""),
    abilities: shown.capabilities ?? ["completion"],
    trainedWindow: Number(info[`${architecture}.context_length`]) || undefined,
    ownWindow: Number(parameter("num_ctx")[0]) || undefined,
    ownStops: parameter("stop").map((quoted) => quoted.replace(/^"|"$/g, "").replaceAll("\\n", "\n")),
    template: shown.template ?? "",
  };
}
