import { join } from "node:path";
import type { Settings } from "../core/settings.ts";
import { readJsonFile, updateJsonFile } from "./json-file.ts";
import { readServers } from "./settings-servers.ts";
import { parseSetting, settingKeys } from "./settings-values.ts";

export { parseSetting };

export const defaultSettings: Settings = {
  assistance_level: "full",
  embedding_model: "nomic-embed-text",
  tool_calling: "auto",
  approve_each_diff: false,
  sandbox: true,
  offline: false,
  web: false,
};

export const settingsFile = (home: string) => join(home, "config.json");

export function readSettings(home: string): Settings {
  const file = settingsFile(home);
  const stored = readJsonFile(file);
  const entries = settingKeys.flatMap((key) => {
    const value = stored[key] ?? "";
    const text = typeof value === "string" ? value.trim() : JSON.stringify(value);
    return text ? [[key, parseSetting(key, text, `In ${file}, "${key}"`)]] : [];
  });
  return { ...defaultSettings, ...Object.fromEntries(entries), ...readServers(stored, file) };
}

/** A key set to undefined goes back to its default. Keys that are not ours stay as they are. */
export function saveSettings(home: string, changes: Partial<Settings>): Promise<void> {
  // The file is shared with another program, so a bare "version" might be taken.
  return updateJsonFile(settingsFile(home), (stored) => ({ ...changes, freeai_version: stored.freeai_version ?? 1 }));
}
