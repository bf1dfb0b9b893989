import { Option } from "commander";
import { readProjectState, updateProjectState } from "../config/project-state.ts";
import { parseSetting, settingsFile } from "../config/settings.ts";
import type { SettingKey } from "../config/settings-values.ts";
import { printable } from "../core/printable.ts";
import { isNone, ollamaName, type Settings } from "../core/settings.ts";
import { modelsOn } from "../models/catalog.ts";
import { refuseCloudName } from "../models/installed.ts";
import { activeServer, allServers, embeddingServer } from "../models/servers.ts";
import { findModel, refuseUnlessAble } from "./choose-model.ts";
import { type ConfigFlags, settingFlags } from "./config.ts";
import { changeSettings, currentSettings } from "./current-settings.ts";
import type { Host } from "./host.ts";

const settings = settingFlags.map(({ key, flags }) => ({ key, option: new Option(flags) }));
const whenUnset: Partial<Record<keyof Settings, string>> = { temperature: "the model's", context: "the model's" };
const meansDefault = (text: string) => /^(default)?$/i.test(text.trim());

export async function configure(host: Host, flags: ConfigFlags): Promise<void> {
  if (Object.keys(flags).length === 0) return show(host);
  // Every value is checked before any is saved.
  const changes = changesIn(flags);
  const changed = { ...currentSettings(host), ...changes };
  changes.active_model &&= await usableName(host, changed, changes.active_model, "completion");
  changes.embedding_model &&= await usableName(host, changed, changes.embedding_model, "embedding");
  if (Object.keys(changes).length > 0) await changeSettings(host, changes);
  for (const { key, option } of settings.filter(({ key }) => key in changes)) {
    host.terminal.print(`Saved ${option.name()}: ${describe(changes[key]) ?? "default"}`);
  }
  if (typeof flags.test === "string") {
    const test = meansDefault(flags.test) ? undefined : flags.test.trim();
    await updateProjectState(host.project, () => ({ test }));
    host.terminal.print(`Saved test, for this project: ${describe(test) ?? "default"}`);
  }
  if (flags.resetPrompts) {
    await updateProjectState(host.project, () => ({ index: undefined, told: undefined }));
    host.terminal.print("This project's one-time questions will be asked again.");
  }
}

function changesIn(flags: ConfigFlags): Partial<Settings> {
  const entries = settings.flatMap(({ key, option }) => {
    const given = flags[option.attributeName()]?.toString();
    return given === undefined ? [] : [[key, meansDefault(given) ? undefined : parseSetting(key, given, option.long)]];
  });
  return Object.fromEntries(entries);
}

/** A model may be set before it is pulled, or while the server is down. One that cannot do the job may not. */
async function usableName(
  host: Host,
  settings: Settings,
  name: string,
  ability: "completion" | "embedding",
): Promise<string> {
  if (ability === "embedding" && isNone(name)) return name;
  refuseCloudName(name);
  const server = (ability === "completion" ? activeServer : embeddingServer)(host.server, settings);
  const installed = await modelsOn(server, host.signal).catch(() => host.signal.throwIfAborted());
  if (!installed) return name;
  const model = await findModel(host, name, installed);
  if (server.name !== ollamaName) {
    if (!model) host.terminal.note(`${server.name} does not serve ${name} yet.`);
    return name;
  }
  if (model) await refuseUnlessAble(host, model, ability);
  else host.terminal.note(`${name} is not installed yet. Download it with: freeai model pull ${name}`);
  return model?.name ?? name;
}

function show(host: Host): void {
  const current = currentSettings(host);
  const { active_server = ollamaName } = current;
  const rows = [
    ...settings.map(({ key, option }) => [option.name(), describe(current[key]) ?? whenUnset[key] ?? "not set"]),
    ["test", describe(readProjectState(host.project).test) ?? "found per task"],
    ["server", allServers(host.server, current).find(({ name }) => name === active_server)?.url ?? active_server],
    ["file", settingsFile(host.project.home)],
  ];
  // Not a table: a value that was cut to fit would be of no use.
  host.terminal.print(printable(rows.map(([name = "", value]) => `${name.padEnd(18)} ${value}`).join("\n")));
}

function describe(value: Settings[SettingKey]): string | undefined {
  if (typeof value === "boolean") return value ? "on" : "off";
  return value === undefined ? undefined : printable(String(value));
}
