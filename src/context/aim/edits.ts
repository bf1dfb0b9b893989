import { languageOf } from "../../code/language.ts";
import { escapeRegExp } from "../../code/text.ts";
import type { Place } from "../../core/event.ts";
import { holds, patternOf, speaksOf } from "../cues.ts";
import { pathsNamedIn } from "../named-paths.ts";
import { targetsFor } from "./code-targets.ts";
import { type Lookup, type Target, weakScore } from "./lookup.ts";
import { settingsFor } from "./settings-targets.ts";
import { followFailure } from "./suspects.ts";
import { editOf, editOfFile, isAside, isCode, type Option, placeOf, spellsOut, type Wish } from "./wish.ts";

interface Leads {
  /** The files that the wish keeps to. */
  paths: string[];
  failure: string;
  /** The step before this one. */
  before?: Option;
  /** What "it" would mean. */
  subject?: Place;
}

const mostOptions = 8;

/** The edits that a wish about existing code comes to, each as its options. */
export async function editsFor(wish: Wish, leads: Leads, lookup: Lookup): Promise<Option[][]> {
  const { paths, before, subject } = leads;
  if (paths.length > 0 && speaksOf(wish.prose, "imports") && !before && !wish.spoken.some(({ isSure }) => isSure))
    return paths.map((path) => [editOfFile(path)]);
  const trail = `${wish.text}\n${leads.failure}`;
  const hasTrail = pathsNamedIn(trail, lookup.files).existing.some(({ line }) => line);
  const byWords = await targetsFor(wish, paths.length > 0 ? paths : undefined, lookup);
  const suspects = hasTrail ? await followFailure(trail, byWords, lookup) : byWords;
  const [best] = suspects;

  const namesNothing = paths.length === 0 && !wish.echoes && !wish.spoken.some(({ isSure }) => isSure);
  if (before && (isSeenTo(wish, before) || (namesNothing && goesOn(wish, suspects, before)))) return [[before]];
  if (namesNothing && !before && !hasTrail && subject) return [[editOf(subject)]];
  const setting = suspects.find((each) => isSetting(each) && (each === best || outweighs(each, wish, best)));
  if (setting) return (await settingsFor(wish, [setting.path], lookup)).map((option) => [option]);

  const listed = listedFunctions(wish);
  if (listed.length > 0) return listed.map((each) => [editOf(each)]);
  const [, second] = suspects;
  if (best && second && second.score > 0.8 * best.score && speaksOf(wish.prose, "two_places"))
    return [[editOf(best)], [editOf(second)]];
  if (paths.filter(isCode).length > 1 && speaksOf(wish.prose, "joining") && !hasTrail)
    return paths.map((path) => [suspects.filter((each) => each.path === path).map(editOf)[0] ?? editOfFile(path)]);
  return [best ? suspects.slice(0, mostOptions).map(editOf) : onlyFile(wish, paths, lookup).map(editOfFile)];
}

const isSetting = ({ path }: Target) => languageOf(path)?.kind === "data";

/** A key whose whole name is spoken counts for more than code that the words barely match. */
function outweighs({ definition }: Target, { prose }: Wish, best: Target | undefined): boolean {
  return (best?.score ?? 0) < weakScore && spellsOut(prose, definition?.name ?? "");
}

/** A move, rename or removal sees to its callers by itself. */
const isSeenTo = ({ prose }: Wish, { step }: Option) =>
  !["edit", "add", "write"].includes(step.action) && speaksOf(prose, "callers");

/** A clause that names nothing goes on about the same place, unless its words clearly lead elsewhere. */
function goesOn({ prose, verb }: Wish, suspects: Target[], before: Option): boolean {
  const last = placeOf(before);
  if (!last || (before.step.action === "add" && speaksOf(prose, "putting_to_use"))) return false;
  const same = suspects.find(({ path, symbol }) => path === last.path && symbol === last.symbol);
  const leadsElsewhere = (suspects[0]?.score ?? 0) > Math.max(0.3, 1.7 * (same?.score ?? 0));
  return !leadsElsewhere || verb === "delete" || speaksOf(prose, "same_thing");
}

/** "a and b should both ..." */
function listedFunctions({ spoken, prose }: Wish): Target[] {
  const functions = spoken.filter(({ isSure, definition }) => isSure && definition?.kind !== "class");
  const list = functions.map(({ name }) => `\\W?${escapeRegExp(name)}\\W{0,3}`).join(patternOf("between_names"));
  const isListed = holds(prose, list) && !speaksOf(prose, "compared", { names: new RegExp(list) });
  return functions.length > 1 && isListed ? functions : [];
}

/** Where the words lead nowhere, a project of one file leaves no doubt. */
function onlyFile({ verb }: Wish, paths: string[], { files }: Lookup): string[] {
  if (paths.length > 0) return paths.slice(0, 1);
  const all = files.filter((path) => !isAside(path) && (languageOf(path)?.kind ?? "docs") !== "docs");
  return all.length === 1 && verb !== "add" ? all : [];
}
