import { parseSetting } from "../config/settings.ts";
import { Failure, UsageError } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import { printable } from "../core/printable.ts";
import { isNone, type Settings } from "../core/settings.ts";
import { listModels, matchModels } from "../models/installed.ts";
import { openModel } from "../models/open-model.ts";
import { openOnOllama } from "../models/open-on-ollama.ts";
import { catalogue, fitting, machineMemory, type Suggestion } from "../setup/catalogue.ts";
import { tryChat } from "../setup/trial.ts";
import { chatModels, findModel, pickModel, refuseUnlessAble } from "./choose-model.ts";
import { changeSettings, currentSettings } from "./current-settings.ts";
import type { Host } from "./host.ts";
import { Downloads, type Wanted } from "./setup-downloads.ts";
import { ensureOllama } from "./setup-ollama.ts";

interface SetupFlags {
  model?: string;
  embeddingModel?: string;
  yes?: boolean;
  ifNeeded?: boolean;
  offline?: boolean;
}

/** Goes from wherever the machine stands to a model that works, and gives its name. */
export async function setUp(host: Host, given: SetupFlags): Promise<string | undefined> {
  const settings = currentSettings(host);
  const flags = { ...given, offline: given.offline || settings.offline };
  const wanted = flags.model ? parseSetting("active_model", flags.model, "--model") : settings.active_model;
  if (flags.embeddingModel) parseSetting("embedding_model", flags.embeddingModel, "--embedding-model");
  if (settings.active_server)
    return tryOtherServer(host, { ...settings, offline: flags.offline, active_model: wanted }, flags);
  const version = await ensureOllama(host, flags);
  const present = await installed(host, wanted, "completion");
  if (present && flags.ifNeeded) return present;
  host.terminal.note(printable(`Ollama ${version} is running at ${host.server}.`));

  const downloads = new Downloads(host, flags);
  const model =
    present ??
    (wanted ? undefined : await pickInstalled(host, flags.yes)) ??
    (await downloads.get(chatChoices(host, wanted)));
  if (!model) throw new UsageError("No model was set up. Run freeai setup again, or: freeai model import SOURCE");
  if (!downloads.tried.includes(model)) {
    await tryModel(host, await openOnOllama(host.server, { ...settings, active_model: model }, host.signal));
  }
  if (!(flags.ifNeeded && settings.active_model)) await changeSettings(host, { active_model: model });

  const embedder = await setUpEmbedder(host, downloads, flags.embeddingModel);
  const search = embedder ? `with ${embedder} to search by meaning` : "and search goes by names and words";
  host.terminal.print(printable(`Ready: ${model}, ${search}.`));
  return model;
}

/** Ollama is not needed. The server's own tools start it and get its models. */
async function tryOtherServer(host: Host, settings: Settings, { ifNeeded }: SetupFlags): Promise<string | undefined> {
  if (ifNeeded) return settings.active_model;
  const model = await openModel(host.server, settings, host.signal, (text) => host.terminal.note(printable(text)));
  await tryModel(host, model);
  await changeSettings(host, { active_model: settings.active_model });
  host.terminal.print(printable(`Ready: ${model.name} on ${settings.active_server}.`));
  return model.name;
}

function tryModel({ terminal, signal }: Host, model: Model): Promise<string> {
  const progress = terminal.progress(`Trying ${model.name}`);
  return tryChat(model, signal).finally(() => progress.stop());
}

async function installed(host: Host, name: string | undefined, ability: "completion" | "embedding") {
  const model = name ? await findModel(host, name, await listModels(host.server, host.signal)) : undefined;
  if (model) await refuseUnlessAble(host, model, ability);
  return model?.name;
}

/** A model that is here already saves a download. Unasked, one from the table comes first. */
async function pickInstalled(host: Host, yes?: boolean): Promise<string | undefined> {
  const models = await chatModels(host);
  if (models.length < 2) return models[0]?.name;
  const known = fitting(catalogue.chat, machineMemory()).flatMap(({ name }) => matchModels(name, models));
  const model = yes ? (known[0] ?? models[0]) : await pickModel(host, models);
  if (!model) throw new UsageError("Several models are installed. Name one: freeai setup --model NAME");
  return model.name;
}

function chatChoices(host: Host, wanted: string | undefined): Wanted[] {
  if (wanted) return [named(wanted, catalogue.chat)];
  const choices = fitting(catalogue.chat, machineMemory());
  host.terminal.note(
    `This machine has ${Math.round(machineMemory() / 2 ** 30)} GB of memory, which suits ${choices[0]?.name}.`,
  );
  return choices;
}

const named = (name: string, table: Suggestion[]) => table.find((each) => each.name === name.toLowerCase()) ?? { name };

/** freeai works without one, so only an embedder that was asked for by name can fail the set-up. */
async function setUpEmbedder(host: Host, downloads: Downloads, wanted?: string): Promise<string | undefined> {
  const { embedding_model: current, embedding_server } = currentSettings(host);
  if (isNone(wanted)) await changeSettings(host, { embedding_model: wanted });
  if (isNone(wanted ?? current)) return undefined;
  if (embedding_server && !wanted) return current;
  const isOwnChoice = wanted !== undefined || !catalogue.embedder.some(({ name }) => name === current);
  const choices = isOwnChoice
    ? [named(wanted ?? current, catalogue.embedder)]
    : fitting(catalogue.embedder, machineMemory());
  try {
    let name = await installed(host, wanted ?? current, "embedding");
    if (name && !wanted) return name;
    for (const choice of choices) name ??= await installed(host, choice.name, "embedding");
    name ??= await downloads.get(choices, "the embedder ");
    if (name) await changeSettings(host, { embedding_model: name, embedding_server: undefined });
    return name;
  } catch (error) {
    if (wanted || !(error instanceof UsageError || error instanceof Failure)) throw error;
    host.terminal.note(printable(error.message));
    return undefined;
  }
}
