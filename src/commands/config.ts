import { Option } from "commander";
import type { SettingKey } from "../config/settings-values.ts";
import { levels } from "../core/settings.ts";
import type { AddCommand } from "./host.ts";

export type ConfigFlags = Record<string, string | true | undefined>;

const onOrOff = ["on", "off"];

export const settingFlags: { key: SettingKey; flags: string; about: string; offer?: readonly string[] }[] = [
  { key: "active_model", flags: "--model <name>", about: "the model that does the work" },
  { key: "assistance_level", flags: "--assistance <level>", about: "how much help the model gets", offer: levels },
  { key: "temperature", flags: "--temperature <number>", about: "0 to 2" },
  { key: "context", flags: "--context <tokens>", about: "the model's window, such as 8192 or 8k" },
  { key: "embedding_model", flags: "--embedding-model <name>", about: "the model behind the index, or none" },
  {
    key: "tool_calling",
    flags: "--tool-calling <way>",
    about: "how tools are called",
    offer: ["auto", "native", "guided"],
  },
  { key: "approve_each_diff", flags: "--approve-each-diff [state]", about: "ask before every edit", offer: onOrOff },
  { key: "sandbox", flags: "--sandbox [state]", about: "confine the model's commands", offer: onOrOff },
  { key: "offline", flags: "--offline [state]", about: "let nothing leave this machine", offer: onOrOff },
  { key: "web", flags: "--web [state]", about: "offer the web tools to every task", offer: onOrOff },
  { key: "searxng_url", flags: "--searxng-url <url>", about: "search through your own SearXNG" },
];

export const addConfig: AddCommand = (program, host) => {
  const config = program.command("config").description("show or save settings");
  for (const { flags, about, offer } of settingFlags) {
    const option = new Option(flags, about);
    // Only for help and completion: commander's own check would refuse ULTRA.
    option.argChoices = offer?.slice();
    config.addOption(option);
  }
  config
    .option("--test <command>", "the check to run for this project, or none")
    .option("--reset-prompts", "ask this project's one-time questions again")
    .addHelpText("after", '\nThe value "default" removes a setting.')
    .action(async (flags: ConfigFlags) => (await import("./config-actions.ts")).configure(host, flags));
};
