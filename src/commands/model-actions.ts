import { parseSetting } from "../config/settings.ts";
import { UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import { type InstalledModel, listModels, matchModels, refuseCloudName } from "../models/installed.ts";
import { pullModel, removeModel } from "../models/manage.ts";
import { renderTable } from "../ui/table.ts";
import {
  abilitiesHere,
  canChat,
  chatModels,
  findModel,
  getFirstModel,
  isNamed,
  pickModel,
  refuseUnlessAble,
} from "./choose-model.ts";
import { confirmed } from "./confirm.ts";
import { changeSettings, currentSettings } from "./current-settings.ts";
import { sizeOf } from "./format.ts";
import type { Host } from "./host.ts";

const installedOn = (host: Host) => listModels(host.server, host.signal);
const checkedName = (name: string) => parseSetting("active_model", name, "The name");

export async function showModels(host: Host): Promise<void> {
  const installed = await installedOn(host);
  if (installed.length === 0) return host.terminal.note(`No model is installed. ${getFirstModel}`);
  const active = currentSettings(host).active_model;
  const rows = await Promise.all(
    installed.map(async (model) => {
      const abilities = await abilitiesHere(host, model).catch(() => ["unreadable"]);
      return [
        `${isNamed(active, model, installed) ? "*" : " "} ${model.name}`,
        model.remote ? "" : sizeOf(model.bytes),
        model.remote ? "cloud: not used" : abilities.join(", ").replace("completion", "chat"),
        model.parameters,
      ];
    }),
  );
  const columns = [
    { title: "  Model" },
    { title: "Size", align: "right" as const, droppable: true },
    { title: "Abilities", droppable: true },
    { title: "Parameters", align: "right" as const, droppable: true },
  ];
  host.terminal.print(renderTable(columns, rows, host.terminal.columns));
}

export async function pull(host: Host, name: string, yes?: boolean): Promise<void> {
  const model = await download(host, checkedName(name));
  if (!(await canChat(host, model)) || currentSettings(host).active_model === model.name) return;
  const wanted = yes || (await host.terminal.confirm(`Make ${model.name} the default model?`));
  if (wanted) await activate(host, model);
  else host.terminal.note(printable(`To switch to it later: freeai model use ${model.name}`));
}

export async function use(host: Host, name: string | undefined, yes?: boolean): Promise<void> {
  const model = name === undefined ? await pickAnother(host) : await obtain(host, checkedName(name), yes);
  if (!model) return host.terminal.note("The model is unchanged. To switch: freeai model use NAME");
  await refuseUnlessAble(host, model, "completion");
  await activate(host, model);
}

export async function remove(host: Host, name: string, yes?: boolean): Promise<void> {
  const installed = await installedOn(host);
  const model = await findModel(host, checkedName(name), installed);
  if (!model) throw new UsageError(`${name} is not installed. See: freeai model list`);
  const wasActive = isNamed(currentSettings(host).active_model, model, installed);
  if (!(await confirmed(host, `Remove ${model.name} (${sizeOf(model.bytes)})?`, yes))) return;
  await removeModel(host.server, model.name, host.signal);
  host.terminal.print(printable(`Removed ${model.name}.`));
  if (!wasActive) return;
  await changeSettings(host, { active_model: undefined });
  const others = await chatModels(host);
  const next = others.length > 0 ? await pickModel(host, others) : undefined;
  if (next) return activate(host, next);
  host.terminal.note(`No model is active. ${others.length > 0 ? "Pick one with: freeai model use" : getFirstModel}`);
}

async function pickAnother(host: Host): Promise<InstalledModel | undefined> {
  return pickModel(host, await chatModels(host), currentSettings(host).active_model);
}

async function obtain(host: Host, name: string, yes?: boolean): Promise<InstalledModel | undefined> {
  refuseCloudName(name);
  const model = await findModel(host, name, await installedOn(host));
  if (model) return model;
  const wanted = yes || (await host.terminal.confirm(`${name} is not installed. Download it?`));
  if (wanted === undefined)
    throw new UsageError(`${name} is not installed. Download it with: freeai model pull ${name}`);
  return wanted ? download(host, name) : undefined;
}

async function download(host: Host, name: string): Promise<InstalledModel> {
  refuseCloudName(name);
  if (currentSettings(host).offline) {
    throw new UsageError("freeai is offline, so it downloads nothing. To change that: freeai config --offline off");
  }
  const progress = host.terminal.progress(`Pulling ${name}`);
  try {
    await pullModel(host.server, name, host.signal, ({ status, completed, total }) => {
      if (status === "downloading")
        progress.update(`${sizeOf(completed)} of ${sizeOf(total)}`, completed / (total || 1));
      else progress.update(status);
    });
  } finally {
    progress.stop();
    if (host.signal.aborted) host.terminal.note(`Stopped. To resume: freeai model pull ${name}`);
  }
  const [model] = matchModels(/:[^/]+$/.test(name) ? name : `${name}:latest`, await installedOn(host));
  if (!model) throw new Error(`Ollama finished pulling ${name}, but does not list it. See: freeai model list`);
  host.terminal.print(printable(`Pulled ${model.name} (${sizeOf(model.bytes)}).`));
  return model;
}

async function activate(host: Host, model: InstalledModel): Promise<void> {
  await changeSettings(host, { active_model: model.name });
  host.terminal.print(printable(`Now using ${model.name}.`));
}
