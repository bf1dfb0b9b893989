import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Script, Word } from "./parse.ts";
import { hasOption, commandLists as lists, matchesAny, programOf } from "./patterns.ts";

/** A word of a command that may name a file. Only the disk can say whether it does. */
export interface PathUse {
  /** Absolute, or relative to where the command starts. */
  path: string;
  glob: boolean;
  /** `list` shows names but no content. */
  use: "list" | "read" | "append" | "overwrite" | "remove";
}

const maxFolders = 8;
const harmlessDevice = /^\/dev\/(null|zero|u?random|std(in|out|err)|tty|fd\/\d)$/;

export function pathUses({ commands, redirects }: Script): PathUse[] {
  const uses: PathUse[] = [];
  const folders = [""];
  const add = ({ text, form }: Word, use: PathUse["use"]) => {
    if (form === "computed" || text === "" || harmlessDevice.test(text)) return;
    // A `cd` may fail or end with its subshell, so a read is looked for in the earlier folders too.
    for (const folder of use === "read" || use === "list" ? folders.slice(-maxFolders) : folders.slice(-1)) {
      uses.push({ path: within(folder, text), glob: form === "glob", use });
    }
  };
  for (const command of commands) {
    for (const [word, use] of usesOf(command)) add(word, use);
    const [name, folder] = command;
    if (name?.text === "cd") folders.push(within(folders.at(-1) ?? "", folder?.text ?? homedir()));
  }
  for (const { target, use } of redirects) add(target, use);
  return uses;
}

/** Keeps `..` as written, because after a link it does not lead where it seems to. */
export function within(folder: string, path: string): string {
  return folder === "" || isAbsolute(path) ? path : `${folder}/${path}`;
}

function usesOf(command: Word[]): [Word, PathUse["use"]][] {
  const words = command.map(({ text }) => text);
  const is = (list: keyof typeof lists.paths) => matchesAny(words, lists.paths[list]);
  if (is("none")) return [];
  const operands = operandsOf(command, is("pattern_first"));
  const all = (use: PathUse["use"], some = operands) => some.map((word): [Word, PathUse["use"]] => [word, use]);
  if (is("removes")) return all("remove");
  if (is("lists")) return all("list");
  const program = programOf(words);
  if (is("writes")) {
    if (program === "sed") return [...all("read"), ...all("append")];
    return all(program === "tee" && !hasOption(words, "-a") ? "overwrite" : "append");
  }
  if (is("writes_last")) {
    const flag = words.findIndex((word) => word === "-t" || word === "--target-directory");
    const target = flag > 0 ? command.slice(flag + 1, flag + 2) : operands.slice(-1);
    const sources = operands.filter((word) => word !== target[0]);
    const inside = target.flatMap(({ text }) =>
      sources.map((source) => ({ ...source, text: join(text, source.text.replace(/.*\//, "")) })),
    );
    return [
      ...all("read", sources),
      ...all("append", program === "mv" ? sources : []),
      ...all("overwrite", [...target, ...inside]),
    ];
  }
  const attached = command.slice(1).flatMap((word): [Word, PathUse["use"]][] => {
    // `--file=PATH`, `-fPATH`, dd's `of=PATH`, git's `REVISION:PATH` and curl's `@PATH`.
    const path = /^(?:[\w-]+=@?|-[a-z]+(?=[./])|@|(?!\w+:\/\/).*:(?:\(.*\))?)(.+)$/is.exec(word.text)?.[1];
    return path ? [[{ ...word, text: path }, word.text.startsWith("of=") ? "overwrite" : "read"]] : [];
  });
  const whole = operands.filter(({ text }) => program !== "git" || !text.includes(":"));
  return [...all("read", whole), ...attached];
}

function operandsOf(command: Word[], patternFirst: boolean): Word[] {
  const args = command.slice(1);
  const texts = args.map(({ text }) => text);
  const end = texts.includes("--") ? texts.indexOf("--") : args.length;
  const operands = args.filter(({ text }, index) => index > end || !text.startsWith("-"));
  if (!patternFirst) return operands;
  const supplied = ["-e", "-f", "--regexp", "--expression", "--files"].some((option) => hasOption(texts, option));
  if (!supplied) return operands.filter(({ form }, index) => index > 0 || form === "glob");
  return operands.filter((word) => word.form === "glob" || texts[args.indexOf(word) - 1] !== "-e");
}
