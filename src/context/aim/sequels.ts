import { posix } from "node:path";
import { isTestFile } from "../../code/language.ts";
import { escapeRegExp, mentions } from "../../code/text.ts";
import { describeStep } from "../../core/plan.ts";
import { speaksOf } from "../cues.ts";
import type { Aim } from "./aim.ts";
import type { Lookup } from "./lookup.ts";
import { editOf, isAside, isCode, isDeclarations, type Option } from "./wish.ts";

// What else a new definition needs, in other files.

const entryPoints = /^(__init__\.py|index\.[cm]?[jt]s|lib\.rs|mod\.rs)$/;

/** The steps that follow from these: exporting a new name where its neighbour is exported, and declaring its type. */
export async function sequelsOf(aims: Aim[], request: string, lookup: Lookup): Promise<Aim[]> {
  const chosen = aims.flatMap(({ options }) => options.slice(0, 1));
  const isFree = (path: string) => !chosen.some(({ step }) => "path" in step && step.path === path);
  const inSource = chosen.filter(
    ({ step }) => "what" in step && "path" in step && isCode(step.path) && !isAside(step.path),
  );
  const declarations = speaksOf(request, "typings") ? lookup.files.filter(isDeclarations) : [];
  const sequels: Option[] = [];
  for (const option of inSource) {
    sequels.push(...(await reexports(option, request, lookup)));
    if (declarations.every(isFree)) sequels.push(...(await declaration(option, declarations, request, lookup)));
  }
  const distinct = new Map(sequels.map((option) => [describeStep(option.step), option]));
  return [...distinct.values()]
    .filter(({ step }) => "path" in step && isFree(step.path))
    .map((option) => ({ text: request, options: [option] }));
}

async function reexports({ step, place }: Option, request: string, lookup: Lookup): Promise<Option[]> {
  const neighbour = place?.definition?.name;
  if (step.action !== "add" || !neighbour || !step.symbol || /^_|\./.test(step.symbol)) return [];
  const { symbol: name } = step;
  // Nothing is made public on the strength of a neighbour that freeai chose by itself.
  if (!mentions(request, neighbour) && !speaksOf(request, "made_public", { name })) return [];
  const isAbove = (path: string) => posix.dirname(path) === "." || step.path.startsWith(`${posix.dirname(path)}/`);
  const paths = lookup.files.filter(
    (path) => entryPoints.test(posix.basename(path)) && path !== step.path && isAbove(path),
  );
  const options: Option[] = [];
  for (const path of paths) {
    const exact = (text: string) => exportedBeside(text, neighbour, name);
    if (exact(await lookup.textOf(path)))
      options.push({ step: { action: "edit", path, what: `export ${name}` }, exact });
  }
  return options;
}

const passingOn = /^from \S+ import (?:\([^)]*\)|.*)|^export \{[^}]*\} from .*|^pub use [^;]*;/gm;

/** An entry point's text with `name` wherever it passes on `neighbour`. Undefined if it does not. */
export function exportedBeside(text: string, neighbour: string, name: string): string | undefined {
  const item = new RegExp(
    `(^[ \\t]+)?(?<![\\w$./]|from )(["']?)${escapeRegExp(neighbour)}\\2( as [\\w$]+)?(?![\\w$.]|::)`,
    "m",
  );
  const extend = (statement: string) =>
    statement.replace(item, (found, margin: string | undefined, quote: string, alias = "") => {
      const added = alias === ` as ${neighbour}` ? `${name} as ${name}` : quote + name + quote;
      return `${found},${margin ? `\n${margin}` : " "}${added}`;
    });
  const isOneEach = (statement: string) =>
    /^pub use [^{]*$/.test(statement) || text.split(statement.replace(/ import .*/s, " import ")).length > 2;
  const passed = text.replace(passingOn, (statement) => {
    if (/[,{(]/.test(statement) || !isOneEach(statement)) return extend(statement);
    const twin = statement.replace(new RegExp(`\\b${escapeRegExp(neighbour)}(?=;|$| as )`, "g"), name);
    return twin === statement
      ? statement
      : `${statement}\n${twin.replace(new RegExp(` as (?!${escapeRegExp(name)}\\b)\\w+`), "")}`;
  });
  return passed === text || mentions(text, name) ? undefined : passed.replace(/^__all__ = [[(][^\])]*/m, extend);
}

async function declaration(
  { step, place }: Option,
  paths: string[],
  request: string,
  lookup: Lookup,
): Promise<Option[]> {
  if (!("path" in step)) return [];
  const stemOf = (path: string) => posix.basename(path).replace(/\..*/, "");
  const path = paths.find((each) => stemOf(each) === stemOf(step.path)) ?? paths.find((each) => !isTestFile(each));
  if (!path) return [];
  if (step.action !== "add") return (await lookup.find(request, [path], 1)).map(editOf);
  const owner = step.symbol?.split(".").at(-2);
  const targets = await lookup.targetsIn(path);
  const functions = targets.filter(
    ({ definition }) => definition.kind === "function" && (!owner || definition.parent?.includes(owner)),
  );
  const beside =
    functions.findLast(({ definition }) => definition.name === place?.definition?.name) ?? functions.at(-1);
  // A class whose methods have no bodies lists none.
  const around = beside ? undefined : targets.find(({ definition }) => definition.name === owner);
  return [around ? editOf(around) : { step: { ...step, path }, place: beside }];
}
