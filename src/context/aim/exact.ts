import { posix } from "node:path";
import { isTestFile, languageOf } from "../../code/language.ts";
import { escapeRegExp, mentions } from "../../code/text.ts";
import { lastPartOf } from "../../index/query.ts";
import { wordsOf } from "../../ranking/words.ts";
import { cues, hintsAt, holds, speaksOf } from "../intent.ts";
import { isWithin, type Lookup, type Target } from "./lookup.ts";
import { isCalled, isCode, isObjectOf, type Option, type Spoken, type Wish } from "./wish.ts";

/** The moves, renames or removals that a wish comes to, in order. They need no code, so none can be written wrongly. */
export async function exactSteps(wish: Wish, lookup: Lookup): Promise<Option[]> {
  const objects = wish.spoken.filter(
    ({ name, isSure }) => isObjectOf(wish.prose, name) && (isSure || isCalled(wish.prose, name, cues.parts)),
  );
  for (const find of [moves, renames, removals]) {
    const steps = await find(wish, objects, lookup);
    if (steps.length > 0) return steps;
  }
  return [];
}

const asksTo = ({ verb, prose }: Wish, action: "move" | "rename" | "delete") =>
  verb === action || (verb !== "delete" && (verb !== "add" || action === "move") && hintsAt(prose, action));

async function moves(wish: Wish, objects: Spoken[], lookup: Lookup): Promise<Option[]> {
  const { prose, files } = wish;
  if (!asksTo(wish, "move") && !asksTo(wish, "rename") && !/\.\w+ should be \S+\.\w/.test(prose)) return [];
  const given = destinationIn(prose);
  if (!given) return [];
  const existing = files.find((path) => path === given || path.endsWith(`/${given}`));
  const sources = files.filter((path) => path !== existing);
  const parts = asksTo(wish, "move") && isCode(given) ? await definitionsToMove(wish, objects, sources, lookup) : [];
  const away = parts.filter(({ path }) => path !== existing);
  if (away.length > 0) {
    return away.map((place) => {
      const { path, symbol } = place;
      return { step: { action: "move", path, symbol, to: existing ?? placed(given, path, lookup) }, place };
    });
  }
  const ownModules = objects.filter(({ name, path }) => isNamedAfter(path, name)).map(({ path }) => path);
  const named = sources.filter(
    (path) =>
      isObjectOf(prose, posix.parse(path).name + posix.extname(path)) || isObjectOf(prose, posix.parse(path).name),
  );
  const folder = /(?<![\w./-])([\w.-]+(?:\/[\w.-]+)*)(?:\/(?![\w.])| (?:folder|directory|dir)\b)/.exec(prose)?.[1];
  const isFolder =
    folder !== undefined && `${folder}/` !== given && isObjectOf(prose, folder) && lookup.workspace.isFolder(folder);
  const paths = existing ? [] : named.length > 0 ? named : isFolder ? [folder] : ownModules.slice(0, 1);
  return paths
    .filter(
      (path, index) => (index === 0 && (asksTo(wish, "move") || posix.extname(path) !== "")) || given.endsWith("/"),
    )
    .map((path) => ({ step: { action: "move", path, to: placed(given, path, lookup) } }));
}

/** Those that are named, or those that a phrase such as "the error classes" describes. */
async function definitionsToMove({ prose }: Wish, objects: Spoken[], sources: string[], lookup: Lookup) {
  const top = objects.filter(
    ({ definition, path, name }) => !definition?.parent && !(sources.includes(path) && isNamedAfter(path, name)),
  );
  if (top.length > 0) return top.toSorted((a, b) => a.startLine - b.startLine);
  const [, about = "", noun] = /(\w+) (classes|functions|helpers|constants|types)\b/.exec(prose) ?? [];
  const [path] = noun ? [...sources, ...(await lookup.find(about)).map((hit) => hit.path)].filter(isCode) : [];
  const fits = ({ definition: { name, parent, kind } }: Required<Pick<Target, "definition">>) =>
    !parent &&
    (kind === "function") === /functions|helpers/.test(noun ?? "") &&
    wordsOf(name).includes(wordsOf(about)[0] ?? "");
  return path ? (await lookup.targetsIn(path)).filter(fits) : [];
}

function destinationIn(prose: string): string | undefined {
  const lead = String.raw`(?:\b(?:to|into|in|under|as|be|it|called|named)|(?:file|module)[,:]?) (?:an? |the |new |its own )*[\x60"'(]?|[-=]> ?|→ ?`;
  const found = [
    ...prose.matchAll(
      new RegExp(
        String.raw`(?<=${lead})(?:\.?[\w@-]+(?:\/[\w.@-]*|\.\w+)+|[\w-]+(?= (?:sub)?(?:folder|dir|directory|package)\b))`,
        "g",
      ),
    ),
  ].map(({ 0: path, index }) => ({
    path: /[./]/.test(path) ? path.replace(/\.$/, "") : `${path}/`,
    before: prose.slice(0, index),
  }));
  const paths = found.filter(({ path }) => path.includes("/") || languageOf(path));
  // "The helper in a.py belongs in b.py": a plain "in" gives way to any other word.
  return (paths.find(({ before }) => !/\bin (\w+ )?\W?$/.test(before)) ?? paths.at(-1))?.path;
}

/** People give a destination from wherever they are thinking: `b.py` is beside the file, `lib/` the nearest `lib`. */
function placed(given: string, file: string, { workspace }: Lookup): string {
  const folders = posix.dirname(file).split("/");
  const above = folders.map((_, index) => folders.slice(0, folders.length - index).join("/"));
  const [top = ""] = given.split("/");
  const base = given.includes("/")
    ? ["", ...above].find((folder) => workspace.isFolder(posix.join(folder, top)))
    : undefined;
  const isTopLevel = given.includes("/") && /^(src|lib|docs|scripts|tools|bin|tests?|examples|\.\w+)$/.test(top);
  return posix.join(base ?? (isTopLevel ? "" : posix.dirname(file)), given);
}

const isNamedAfter = (path: string, name: string) => wordsOf(name).join() === wordsOf(posix.parse(path).name).join();

async function renames(wish: Wish, objects: Spoken[]): Promise<Option[]> {
  const { prose, spoken } = wish;
  const isPlain = asksTo(wish, "rename");
  const lead = String.raw`(?:\b(?:to|as|it|be|called|named|into|just) |[-=]> ?|→ ?)[\x60"']?(?:\w+\.)?`;
  const given: string[] =
    prose.match(new RegExp(String.raw`(?<=${lead})[\p{L}_$][\p{L}\p{N}_$]*(?![\w$]|\.\w|\([^)])`, "gu")) ?? [];
  const unknown = wish.unknown.map(lastPartOf).filter((name) => isPlain || !/^(True|False|None|\w+Error)$/.test(name));
  const plainWord = given.find(
    (name) => wordsOf(name).length > 0 && holds(prose, `(?:to|call it|as|called|named) \\W?${escapeRegExp(name)}`),
  );
  const to = unknown.find((name) => given.includes(name)) ?? (isPlain ? (unknown[0] ?? plainWord) : undefined);
  if (!to) return [];
  // With no word for renaming, the two names must stand side by side.
  const becomesIt = ({ name, definition }: Spoken) =>
    holds(
      prose,
      `${escapeRegExp(name)}\\W{0,3} ?(?:[-=]>|→${definition?.kind === "value" ? "" : "|should be"}) ?\\W?${escapeRegExp(to)}`,
    ) ||
    (definition?.kind !== "value" &&
      holds(prose, `change \\W?${escapeRegExp(name)}\\W{0,3} to \\W?${escapeRegExp(to)}`));
  const isMeant = ({ name }: Spoken) =>
    name !== to && (isObjectOf(prose, name) || holds(prose, `name of \\W?${escapeRegExp(name)}`));
  const named = isPlain ? spoken.filter(isMeant) : objects.filter(becomesIt);
  const sure = named.some(({ isSure }) => isSure) ? named.filter(({ isSure }) => isSure) : named;
  const place = sure.find((outer) => !sure.some((inner) => isWithin(inner, outer)));
  // "Rename the parameter x of f" leaves f its name.
  const isOfLocal =
    holds(prose, "(?:param(?:eter)?|arg(?:ument)?|kwarg|option|variable|local)s?") &&
    place?.definition?.kind !== "value";
  return place?.symbol && !isOfLocal
    ? [{ step: { action: "rename", path: place.path, symbol: place.symbol, to }, place }]
    : [];
}

async function removals(wish: Wish, objects: Spoken[], lookup: Lookup): Promise<Option[]> {
  if (wish.verb !== "delete" && !(wish.verb === undefined && hintsAt(wish.prose, "delete"))) return [];
  // "Remove parse's strict option" and "trim() removes too much" leave the definition where it is.
  if (
    holds(wish.prose, `(?:the|that|its) (?:\\S+ ){0,2}(?:${cues.additions})`) ||
    (!wish.verb && /should(?! go| be (removed|del|drop))|\w\([^)]/.test(wish.prose))
  )
    return [];
  const owners = (outer: Spoken) => objects.some((inner) => isWithin(inner, outer));
  const doomed = objects.filter((each) => !owners(each));
  const files = wish.files.filter(
    (path) => isObjectOf(wish.prose, posix.basename(path)) && !/readme|change/i.test(path),
  );
  if (files.length + doomed.length === 0) return moduleCalled(wish, lookup);
  const whole =
    doomed.length > 0
      ? files.filter((path) => isTestFile(path) && doomed.some(({ name }) => isTestOf(posix.parse(path).name, name)))
      : files;
  const tests = (await Promise.all(doomed.map((each) => testsOf(each, wish, lookup)))).flat();
  return [
    ...[...doomed, ...tests.filter(({ path }) => !whole.includes(path))].map(
      (place): Option => ({
        step: { action: "delete", path: place.path, symbol: place.symbol },
        place,
      }),
    ),
    ...whole.map((path): Option => ({ step: { action: "delete", path } })),
  ];
}

/** "Delete the legacy module": the one source file whose name is among the words. */
function moduleCalled({ prose }: Wish, { files }: Lookup): Option[] {
  if (!holds(prose, "(?:delete|remove|drop|rid of) (?:the|that) (?:\\S+ ){0,2}(?:module|file|script)")) return [];
  const words = wordsOf(prose);
  const [path, other] = files.filter(
    (path) => isCode(path) && !isTestFile(path) && isTestOf(words.join(" "), posix.parse(path).name),
  );
  return path && !other ? [{ step: { action: "delete", path } }] : [];
}

const isTestOf = (test: string, name: string) => wordsOf(name).every((word) => wordsOf(test).includes(word));

/** The tests that use a definition and are named after it; or, when the wish speaks of tests, those that use it. */
async function testsOf({ name }: Spoken, { prose }: Wish, lookup: Lookup): Promise<Target[]> {
  const paths = (await lookup.find(`test \`${name}\` ${prose}`)).map(({ path }) => path).filter(isTestFile);
  const all = (await Promise.all([...new Set(paths)].map((path) => lookup.targetsIn(path)))).flat();
  const using = all.filter(
    ({ code, definition }) => mentions(code, name) && (definition.titled || /test/i.test(definition.name)),
  );
  const own = using.filter(({ definition }) => isTestOf(definition.name, name) || mentions(prose, definition.name));
  const innermost = using.filter((outer) => !using.some((inner) => inner.definition.parent === outer.symbol));
  const chosen = own.length > 0 || !speaksOf(prose, "tests") ? own : innermost;
  return chosen.filter((inner) => !chosen.some((outer) => inner.definition.parent === outer.symbol));
}
