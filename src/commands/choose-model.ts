import { Failure, UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import type { Settings } from "../core/settings.ts";
import { ServerDown } from "../models/client.ts";
import { abilitiesOf, cloudRefusal, type InstalledModel, listModels, matchModels } from "../models/installed.ts";
import { permittedOllama } from "../models/servers.ts";
import { changeSettings } from "./current-settings.ts";
import { sizeOf } from "./format.ts";
import type { Host } from "./host.ts";

export const getFirstModel = "To get one that fits this machine: freeai setup";

/** The model for the prompt to start with. The first time, the user picks one, or is offered the set-up. */
export async function ensureModel(host: Host, settings: Settings): Promise<string | undefined> {
  // Another server needs no Ollama, and says for itself what it offers.
  if (settings.active_model || settings.active_server) return settings.active_model;
  try {
    permittedOllama(host.server, settings);
    const models = await chatModels(host).catch((error) => {
      if (error instanceof ServerDown) return undefined;
      throw error;
    });
    if (!models?.length)
      return await offerSetup(host, settings, models ? "No model is installed" : "Ollama is not running");
    const model = models.length === 1 ? models[0] : await pickModel(host, models);
    if (model) await changeSettings(host, { active_model: model.name });
    return model?.name;
  } catch (error) {
    // The prompt still opens: its commands are the way out.
    if (!(error instanceof UsageError || error instanceof Failure)) throw error;
    host.terminal.note(printable(error.message));
    return undefined;
  }
}

async function offerSetup(host: Host, { offline }: Settings, lack: string): Promise<string | undefined> {
  if (!(await host.terminal.confirm(`${lack}. Set up now?`))) throw new UsageError(`${lack}. To set up: freeai setup`);
  return (await import("./setup-actions.ts")).setUp(host, { offline });
}

/** A cloud model is never asked about: Ollama would forward the question. */
async function abilitiesHere(host: Host, model: InstalledModel): Promise<string[]> {
  return model.remote ? [] : abilitiesOf(host.server, model.name, host.signal);
}

export async function canChat(host: Host, model: InstalledModel): Promise<boolean> {
  // A model whose files are damaged must not hide the others.
  return (await abilitiesHere(host, model).catch((): string[] => [])).includes("completion");
}

export async function chatModels(host: Host): Promise<InstalledModel[]> {
  const installed = await listModels(host.server, host.signal);
  const chats = await Promise.all(installed.map((model) => canChat(host, model)));
  return installed.filter((_, index) => chats[index]);
}

export async function pickModel(
  host: Host,
  models: InstalledModel[],
  active?: string,
): Promise<InstalledModel | undefined> {
  if (models.length === 0) throw new UsageError(`No model that can chat is installed. ${getFirstModel}`);
  const choices = models.map((model) => ({
    name: `${model.name}  ${sizeOf(model.bytes)}${isNamed(active, model, models) ? "  (active)" : ""}`,
    value: model,
  }));
  return host.terminal.choose("Which model?", choices);
}

/** Whether a saved name, which may lack its tag, stands for this model. */
export function isNamed(name: string | undefined, model: InstalledModel, installed: InstalledModel[]): boolean {
  const matches = name ? matchModels(name, installed) : [];
  return matches.length === 1 && matches[0]?.name === model.name;
}

/** Asks when an untagged name fits several. Undefined if it fits none. */
export async function findModel(
  host: Host,
  name: string,
  installed: InstalledModel[],
): Promise<InstalledModel | undefined> {
  const matches = matchModels(name, installed);
  const model = matches.length > 1 ? await pickModel(host, matches) : matches[0];
  if (model || matches.length === 0) return model;
  throw new UsageError(`${name} could be ${matches.map((match) => match.name).join(" or ")}. Give the whole name.`);
}

export async function refuseUnlessAble(host: Host, model: InstalledModel, ability: "completion" | "embedding") {
  if (model.remote) throw cloudRefusal(model.name);
  if ((await abilitiesHere(host, model)).includes(ability)) return;
  const verb = ability === "completion" ? "chat" : "embed";
  throw new UsageError(`${model.name} cannot ${verb}. See the models that can: freeai model list`);
}
