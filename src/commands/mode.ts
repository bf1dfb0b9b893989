import { Argument } from "commander";
import { parseSetting } from "../config/settings-values.ts";
import { type Level, levels } from "../core/settings.ts";
import type { AddCommand, Host } from "./host.ts";

export const addMode: AddCommand = (program, host) => {
  const level = new Argument("[level]").choices(levels).argParser((text) => parseSetting("assistance_level", text));
  program
    .command("mode")
    .alias("assistance")
    .description("set the assistance level for this session")
    .addArgument(level)
    .action((given?: Level) => setLevel(host, given));
};

async function setLevel(host: Host, given?: Level): Promise<void> {
  const active = host.assistant?.settings.assistance_level;
  const choices = levels.map((value) => ({ name: value === active ? `${value}  (active)` : value, value }));
  const level = given ?? (await host.terminal.choose("Which assistance level?", choices));
  if (!level) return host.terminal.note(`The level is unchanged. To set it: mode ${levels.join("|")}`);
  host.terminal.print(`Assistance is ${level} for this session. To keep it: config --assistance ${level}`);
  if (host.assistant) host.assistant.change({ assistance_level: level });
  else await host.openPrompt?.({ assistance_level: level });
}
