import { homedir } from "node:os";
import { dirname, isAbsolute, resolve } from "node:path";
import { isInside } from "../workspace/paths.ts";
import { maxCommands, parseScript, type Script, type Word } from "./parse.ts";
import { type PathUse, pathUses } from "./path-uses.ts";
import { commandLists as lists, matchesAny, programOf } from "./patterns.ts";

export type Risk = "reader" | "ordinary" | "unknown" | "dangerous" | "forbidden";

export interface Classification {
  kind: Risk;
  /** Why it is unknown, dangerous or forbidden, as a clause: "it deletes files". */
  reason?: string;
  /** It installs or downloads. */
  network: boolean;
  killsByName: boolean;
  /** It runs git, and only to read. */
  readsGit: boolean;
  /** It does not end by itself. */
  server: boolean;
  /** Every program that it runs, with its arguments, wrapped and nested ones included. */
  commands: string[][];
  /** The commands in it that do more than read, for matching with grants. Absent when they are not the whole story. */
  parts?: string[][];
  paths: PathUse[];
}

const maxLength = 30_000;
const maxNesting = 8;
const localAddress = /^(https?:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(:\d+)?(\/|$)/;

const tooLarge: Classification = {
  kind: "forbidden",
  reason: `it has over ${maxLength} characters, ${maxCommands} parts or ${maxNesting} wrappers, or is too tangled to read, so write it as a script file`,
  network: false,
  killsByName: false,
  readsGit: false,
  server: false,
  commands: [],
  paths: [],
};

/** Says what a command may do, from its syntax alone. Nothing is run and no file is looked at. */
export async function classify(command: string): Promise<Classification> {
  if (command.length > maxLength) return tooLarge;
  const written = await parseScript(command);
  const script = await withNested(written, maxNesting);
  if (script.oversized) return tooLarge;
  const commands = script.commands.map(textsOf);
  const any = (patterns: string[]) => commands.some((words) => matchesAny(words, patterns));
  const gits = script.commands.filter((words) => programOf(textsOf(words)) === "git");
  const paths = pathUses(script);
  const writes = paths.some(({ use }) => use !== "read" && use !== "list");
  const bare =
    script.understood &&
    script.assignments.length === 0 &&
    !pathUses({ ...script, commands: [] }).some(({ use }) => use !== "read");
  const parts = bare ? written.commands.filter((words) => !isReader(words)).map(textsOf) : undefined;
  // cmd.exe does not read a command as bash does, so there nothing is known to be a reader.
  const reads = parts?.length === 0 && !writes && process.platform !== "win32";
  return {
    ...(reads ? { kind: "reader" } : riskOf(command, script, paths)),
    network: commands.some(
      (words) => matchesAny(words, lists.network) && !words.some((word) => localAddress.test(word)),
    ),
    killsByName: killsByName(commands),
    readsGit: gits.length > 0 && gits.every(isReader),
    server: written.background || any(lists.servers),
    commands,
    parts,
    paths,
  };
}

function riskOf(command: string, script: Script, paths: PathUse[]): Pick<Classification, "kind" | "reason"> {
  const commands = script.commands.filter((words) => !isReader(words)).map(textsOf);
  const listed = (reasons: Record<string, string[]>) =>
    Object.entries(reasons).find(([, patterns]) => commands.some((words) => matchesAny(words, patterns)))?.[0];
  const forbidden = listed(lists.forbidden) ?? paths.map(wipes).find(Boolean);
  if (forbidden) return { kind: "forbidden", reason: forbidden };
  if (killsByName(script.commands.map(textsOf))) {
    return { kind: "dangerous", reason: "it stops programs by name, which can reach ones that freeai did not start" };
  }
  const dangerous = listed(lists.dangerous);
  if (dangerous) return { kind: "dangerous", reason: dangerous };
  if (new RegExp(lists.destructive_text, "i").test(command)) return { kind: "dangerous", reason: "it destroys data" };
  if (!script.understood) return { kind: "unknown", reason: "what it will run cannot be told from its text" };
  return { kind: "ordinary" };
}

/** Says so if this use of an absolute path would wipe a disk or a home. */
export function wipes({ path, use }: PathUse): string | undefined {
  if (!isAbsolute(path) || use === "read" || use === "list") return undefined;
  if (/^\/dev\/(r?disk|[shv]d|xvd|nvme|mmcblk|mapper|loop|md)/.test(resolve(path))) return "it can wipe a disk";
  const folder = resolve(/\/\.?\*\/?$/.test(path) ? dirname(path) : path);
  return use === "remove" && isInside(folder, homedir()) ? "it can wipe a home folder" : undefined;
}

function isReader(command: Word[]): boolean {
  const words = textsOf(command);
  const program = programOf(words);
  if (words[0] !== program || command[0]?.form !== "literal" || matchesAny(words, lists.not_readers)) return false;
  // Where `cd` leads must be plain from its one argument, or later paths cannot be placed.
  if (program === "cd") return command.length === 2 && command[1]?.form === "literal" && !words[1]?.startsWith("-");
  const hasForm = lists.reader_forms.some((form) => new RegExp(`^(?:${form})$`, "s").test(words.join("\t")));
  if (hasForm ? words.some((word) => word.includes("\t")) : !matchesAny(words, lists.readers)) return false;
  // A leading wildcard can match a file that is named like an option, such as `-delete`.
  const hasUnsafeOptions = hasForm || lists.not_readers.some((pattern) => pattern.startsWith(`${program} `));
  return !hasUnsafeOptions || !command.some(({ form, text }) => form === "glob" && /^[-*?[]/.test(text));
}

function killsByName(commands: string[][]): boolean {
  const any = (patterns: string[]) => commands.some((words) => matchesAny(words, patterns));
  const killsAll = commands.some((words) => programOf(words) === "kill" && words.at(-1) === "-1");
  return killsAll || any(lists.kills_by_name) || (any(["kill"]) && any(["pgrep|pidof|ps|lsof"]));
}

/** Adds what is run by `env`, `xargs`, `find -exec`, `sh -c` and their kind. */
async function withNested(script: Script, depth: number): Promise<Script> {
  const whole: Script = { ...script, commands: [], redirects: [...script.redirects] };
  for (const command of script.commands) {
    whole.commands.push(command);
    const nested = await nestedIn(command);
    if (!nested) continue;
    const inner = depth > 0 ? await withNested(nested, depth - 1) : { ...nested, oversized: true };
    if (inner.oversized || whole.commands.length + inner.commands.length > maxCommands)
      return { ...whole, oversized: true };
    whole.commands.push(...inner.commands);
    whole.redirects.push(...inner.redirects);
    whole.understood &&= inner.understood;
  }
  return whole;
}

async function nestedIn(command: Word[]): Promise<Script | undefined> {
  const words = textsOf(command);
  const running = (commands: Word[][], understood = true): Script => ({
    commands,
    redirects: [],
    assignments: [],
    understood,
    background: false,
  });
  if (programOf(words) === "eval") return parseScript(words.slice(1).join(" "));
  if (matchesAny(words, lists.shells)) {
    const flag = words.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
    const operand = words.slice(Math.max(flag, 0) + 1).find((word) => !word.startsWith("-"));
    // With no script named, the shell runs whatever is piped into it.
    if (operand === undefined) return running([], false);
    return flag > 0 ? parseScript(operand) : undefined;
  }
  if (programOf(words) === "find") {
    const starts = words.flatMap((word, index) => (/^-(exec|ok)(dir)?$/.test(word) ? [index + 1] : []));
    return starts.length > 0 ? running(starts.map((start, next) => command.slice(start, starts[next + 1]))) : undefined;
  }
  const wrapper = lists.wrappers.find((pattern) => matchesAny(words, [pattern]));
  if (!wrapper || matchesAny(words, ["command -v|-V"])) return undefined;
  const start = words.findIndex(
    (word, index) =>
      index >= wrapper.split(" ").length &&
      !/^(-|\d|\w+=)/.test(word) &&
      !lists.wrapper_values.includes(words[index - 1] ?? ""),
  );
  if (start < 0) return undefined;
  return words[start]?.includes(" ") ? parseScript(words.slice(start).join(" ")) : running([command.slice(start)]);
}

function textsOf(words: Word[]): string[] {
  return words.map(({ text }) => text);
}
