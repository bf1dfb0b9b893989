import { readDefaults } from "../config/defaults.ts";

/** defaults/commands.toml, which also explains how a pattern is written. */
export interface CommandLists {
  readers: string[];
  not_readers: string[];
  reader_forms: string[];
  wrappers: string[];
  wrapper_values: string[];
  shells: string[];
  kills_by_name: string[];
  git_tool: string[];
  network: string[];
  servers: string[];
  destructive_text: string;
  forbidden: Record<string, string[]>;
  dangerous: Record<string, string[]>;
  paths: Record<"none" | "lists" | "removes" | "writes" | "writes_last" | "pattern_first", string[]>;
}

export const commandLists = readDefaults<CommandLists>("commands");

export function matchesAny(words: string[], patterns: string[]): boolean {
  return patterns.some((pattern) => matches(words, pattern));
}

/** `/bin/rm` and `RM.exe` are both `rm`. */
export function programOf(words: string[]): string {
  return (words[0] ?? "").toLowerCase().replace(/^.*[/\\]|\.(exe|cmd|bat)$/g, "");
}

export function hasOption(args: string[], option: string): boolean {
  return args.some((arg) => {
    if (option.startsWith("--")) return /^--./.test(arg) && option.startsWith(arg.replace(/=.*/s, ""));
    return option.length === 2 ? /^-[^-]/.test(arg) && arg.includes(option.slice(1)) : arg === option;
  });
}

function matches(words: string[], pattern: string): boolean {
  const [programs = "", ...parts] = pattern.split(" ");
  if (!isOneOf(programOf(words), programs)) return false;
  const args = words.slice(1);
  const options = parts.filter((part) => part.startsWith("-"));
  const subcommands = parts.filter((part) => !part.startsWith("-"));
  return (
    options.every((choices) => choices.split("|").some((option) => hasOption(args, option))) &&
    leadsWith(args, subcommands)
  );
}

/** Options may stand before a subcommand, and so may what could be their values, as in `git -C app push`. */
function leadsWith(args: string[], subcommands: string[]): boolean {
  let found = 0;
  for (const [index, arg] of args.entries()) {
    const wanted = subcommands[found];
    if (wanted === undefined) break;
    if (isOneOf(arg, wanted)) found++;
    else if (!arg.startsWith("-") && !/^-[^=]+$/.test(args[index - 1] ?? "")) break;
  }
  return found === subcommands.length;
}

function isOneOf(word: string, choices: string): boolean {
  return choices.split("|").some((name) => (name.endsWith("*") ? word.startsWith(name.slice(0, -1)) : word === name));
}
