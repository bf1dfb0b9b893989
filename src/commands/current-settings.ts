import { readSettings, saveSettings } from "../config/settings.ts";
import type { Settings } from "../core/settings.ts";
import type { Host } from "./host.ts";

/** At the prompt, these include what was changed for this session only. */
export function currentSettings(host: Host): Settings {
  return host.assistant?.settings ?? readSettings(host.project.home);
}

export async function changeSettings(host: Host, changes: Partial<Settings>): Promise<void> {
  await saveSettings(host.project.home, changes);
  if (!host.assistant) return;
  // Read back, so that a setting that was removed arrives as its default.
  const saved = readSettings(host.project.home);
  host.assistant.change(Object.fromEntries(Object.keys(changes).map((key) => [key, saved[key as keyof Settings]])));
}
