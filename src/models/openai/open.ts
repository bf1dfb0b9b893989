import { Failure } from "../../core/errors.ts";
import type { Model } from "../../core/model.ts";
import type { Server, Settings } from "../../core/settings.ts";
import { chats } from "../catalog.ts";
import { ServerError } from "../client.ts";
import { billionsIn, profileFor, refuseUnfit } from "../profile.ts";
import { readReply } from "../read-reply.ts";
import { ServedModel } from "../served-model.ts";
import { call, json, keyOf } from "./api.ts";
import { buildRequest, isSteerable } from "./request.ts";
import { chunksOf } from "./stream.ts";
import { type Dialect, type OfferedModel, offered, survey } from "./survey.ts";

interface Properties {
  default_generation_settings?: { n_ctx?: number };
  modalities?: { vision?: boolean };
  chat_template_caps?: { supports_tools?: boolean };
}

export async function openCompatible(server: Server, settings: Settings, signal: AbortSignal): Promise<Model> {
  const { dialect, models } = await survey(server, signal);
  const listed = offered(server, settings.active_model ? models : models.filter(chats), settings.active_model);
  const unloadable = (error: unknown) => {
    throw error instanceof ServerError
      ? new Failure(`${server.name} cannot open ${listed.name}: ${error.message}`)
      : error;
  };
  const model = chats(listed) ? await inspect(server, dialect, listed, settings, signal).catch(unloadable) : listed;
  const { name, architecture = "", parameters, window } = model;
  const facts = {
    name,
    architecture,
    billions: billionsIn(parameters),
    // No server says which models think, so the family's profile decides.
    abilities: [...model.abilities, "thinking"],
    ownWindow: window,
    trainedWindow: window,
  };
  const profile = profileFor(facts, settings);
  refuseUnfit(facts, profile);
  // Where thinking cannot be turned off, any reply may need room for it.
  const thinks = profile.traits.thinks || !isSteerable(dialect);
  return new ServedModel(name, { ...profile.traits, thinks, continues: !thinks }, server.name, (request, listener) => {
    const body = buildRequest({ name, dialect, profile }, request);
    return call(server, { path: "chat/completions", body }, listener.signal, (response) =>
      readReply(chunksOf(response, keyOf(server)), listener),
    );
  });
}

/** Adds what the list leaves out. Asking may load the model, so only the one to be used is asked about. */
async function inspect(
  server: Server,
  dialect: Dialect,
  model: OfferedModel,
  settings: Settings,
  signal: AbortSignal,
): Promise<OfferedModel> {
  const able = (tools?: boolean, vision?: boolean) => [
    ...model.abilities,
    ...(tools ? ["tools"] : []),
    ...(vision ? ["vision"] : []),
  ];
  if (dialect === "llama.cpp") {
    const own = await json<Properties>(server, { path: `../props?model=${encodeURIComponent(model.name)}` }, signal);
    const abilities = able(own.chat_template_caps?.supports_tools, own.modalities?.vision);
    return { ...model, abilities, window: own.default_generation_settings?.n_ctx };
  }
  if (dialect === "lm-studio") {
    if (model.window) return model;
    // Its window is settled when a first request loads it.
    const body = { model: model.name, messages: [{ role: "user", content: "Hello" }], max_tokens: 1 };
    await json(server, { path: "chat/completions", body }, signal);
    return offered(server, (await survey(server, signal)).models, model.name);
  }
  // The others do not say, so the user is believed, and the server refuses what it cannot do.
  return { ...model, abilities: able(settings.tool_calling === "native", true) };
}
