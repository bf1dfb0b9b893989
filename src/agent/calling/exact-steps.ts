import { posix } from "node:path";
import { isTestFile } from "../../code/language.ts";
import type { Part } from "../../context/gather.ts";
import { hintsAt, isObjectOf, newNamesIn, speaksOf } from "../../context/intent.ts";
import { wordsOf } from "../../ranking/words.ts";
import type { Task } from "../context.ts";
import { anyPath, oneOf, type Shape, shape } from "./shapes.ts";

const nameOf = (symbol: string) => symbol.replace(/^.*[.>] ?(?=\w+(@\d+)?$)|@\d+$/g, "");

/** The removals, renames and moves that a clause asks for. They need no code, so they cannot be written wrongly. */
export function exactSteps(task: Task, part: Part): Shape[] {
  const { text, verb } = part;
  const asksTo = (action: "delete" | "rename" | "move") => verb === action || (!verb && hintsAt(text, action));
  const subjects = task.gathered.places.flatMap(({ path, symbol }) =>
    symbol && !isTestFile(path) ? [nameOf(symbol)] : [],
  );
  const isTestOfSubject = (symbol: string) =>
    speaksOf(text, "tests") &&
    subjects.some((name) => wordsOf(name).every((word) => wordsOf(nameOf(symbol)).includes(word)));

  return [...part.targets].flatMap(([file, symbols]) => {
    const path = { const: file };
    const objects = symbols.filter(
      (symbol) => isObjectOf(text, nameOf(symbol)) || (isTestFile(file) && isTestOfSubject(symbol)),
    );
    const isNamed = part.named.includes(file) && isObjectOf(text, posix.basename(file));
    const isOwnModule = objects.some((symbol) => wordsOf(symbol).join() === wordsOf(posix.parse(file).name).join());
    const destinations = destinationsIn(task, text, file);

    if (asksTo("delete") && isNamed) return [shape("delete", { path })];
    if (asksTo("delete") && objects.length > 0) return [shape("delete", { path, symbol: oneOf(outermost(objects)) })];
    if (
      (isNamed || isOwnModule) &&
      destinations.length > 0 &&
      (asksTo("move") || asksTo("rename") || (isNamed && /^put\b/i.test(text)))
    ) {
      return [shape("move", { path, to: oneOf(destinations) })];
    }
    const names = newNamesIn(text, verb === "rename").filter(
      (name) => !symbols.some((symbol) => nameOf(symbol) === name),
    );
    if (asksTo("rename") && !isNamed && objects.length > 0 && names.length > 0) {
      return [shape("rename", { path, symbol: oneOf(innermost(objects)), to: oneOf(names) })];
    }
    return (isNamed || isOwnModule) && verb === "move" ? [shape("move", { path, to: anyPath })] : [];
  });
}

const isInside = (symbol: string, other: string) => symbol.startsWith(`${other}.`);
const outermost = (symbols: string[]) => symbols.filter((symbol) => !symbols.some((other) => isInside(symbol, other)));
const innermost = (symbols: string[]) => symbols.filter((symbol) => !symbols.some((other) => isInside(other, symbol)));

/** People give a destination from wherever they are thinking: `b.py` is beside the file, `lib/` the nearest `lib`. */
function destinationsIn({ workspace }: Task, text: string, file: string): string[] {
  const paths =
    text.match(/(?<=\b(?:to|into|in|under|as|be|it) (?:an? |the |new )*[`"']?|[-=]> ?)[\w@-]*(?:\/[\w.@-]*|\.\w+)+/g) ??
    [];
  const folders = [
    ...text.matchAll(
      /\b(?:to|into|in|under) (?:an? |the |new |its own )*([\w-]+) (?:folder|dir|directory|(?:sub)?package)\b/g,
    ),
  ];
  const above = posix
    .dirname(file)
    .split("/")
    .map((_, index, all) => all.slice(0, all.length - index).join("/"));
  return [...paths, ...folders.map(([, name]) => `${name}/`)]
    .map((given) => given.replace(/\.$/, ""))
    .filter((given) => !file.endsWith(given) && (given.includes("/") || posix.extname(given) !== ""))
    .map((given) => {
      const [top = ""] = given.split("/");
      const base = given.includes("/")
        ? ["", ...above].find((folder) => workspace.isFolder(posix.join(folder, top)))
        : undefined;
      return posix.join(base ?? posix.dirname(file), given);
    });
}
