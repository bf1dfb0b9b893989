import { posix } from "node:path";
import { isTestFile, languageOf } from "../../code/language.ts";
import { escapeRegExp } from "../../code/text.ts";
import type { Place } from "../../core/event.ts";
import { type Clause, clausesOf } from "../clauses.ts";
import { holds, speaksOf } from "../intent.ts";
import { pathsNamedIn } from "../named-paths.ts";
import { newDefinition, newFile, newNameIn, newTest } from "./additions.ts";
import { targetsFor } from "./code-targets.ts";
import { exactSteps } from "./exact.ts";
import { isSame, type Lookup, type Target } from "./lookup.ts";
import { outsideCode, scopeOf } from "./scope.ts";
import { settingFor } from "./settings-targets.ts";
import { followFailure } from "./suspects.ts";
import { editOf, isAside, isCode, type Option, placeOf, readWish, type Wish } from "./wish.ts";

/** One step of a plan, as the options for it, likeliest first. */
export interface Aim extends Clause {
  options: Option[];
}

export interface Clues {
  request: string;
  /** The files that the request mentions with `@`. */
  mentioned: string[];
  /** What a failing check printed, and where it pointed. */
  failure: string;
  /** What the task before this one changed. */
  recent: Place[];
}

const mostOptions = 8;
/** Where the words lead nowhere, the model may choose among the files of a project this small. */
const mostFiles = 20;

/** Works out the steps of a request from its words and the project alone. Gives none if any clause is beyond that. */
export async function aimAt(clues: Clues, lookup: Lookup): Promise<Aim[]> {
  const aims: Aim[] = [];
  for (const [index, clause] of clausesOf(clues.request).entries()) {
    const wish = await readWish(clause, index === 0 ? clues.mentioned : [], lookup);
    const own = await aimsFor(wish, clues, aims, lookup);
    if (own.some(({ options }) => options.length === 0)) return [];
    for (const aim of [...own, ...(await leftOut(wish, [...aims, ...own], lookup))]) {
      const twin = aims.find((earlier) => isRepeat(aim, earlier));
      if (twin) twin.text += twin.text.includes(aim.text) ? "" : `; ${aim.text}`;
      else aims.push(aim);
    }
  }
  return aims;
}

async function aimsFor(wish: Wish, { failure, recent }: Clues, earlier: Aim[], lookup: Lookup): Promise<Aim[]> {
  const { text, prose, verb, echoes } = wish;
  const aim = (...options: (Option | undefined)[]): Aim[] => [
    { text, verb, echoes, options: options.filter((option) => option !== undefined) },
  ];
  const [before] = earlier.flatMap(({ options }) => options.slice(0, 1)).slice(-1);
  const last = before && placeOf(before);
  const subject =
    wish.spoken.find(({ isSure }) => isSure) ?? last ?? (speaksOf(prose, "earlier_work") ? recent[0] : undefined);

  if (verb === "git") return aim({ step: { action: "open", what: text } });
  const exact = await exactSteps(wish, lookup);
  if (exact.length > 0) return exact.flatMap((option) => aim(option));
  if (
    speaksOf(prose, "writing_tests") &&
    !(failure && earlier.length === 0) &&
    (earlier.length > 0 || newNameIn(wish, "") === undefined || /^test/i.test(newNameIn(wish, "") ?? ""))
  )
    return aim(await newTest(wish, subject ?? (await targetsFor(wish, undefined, lookup))[0], lookup));

  const paths = scopeOf(wish, last);
  const created = newFile(wish, lookup);
  if (created && !(paths.length > 0 && paths.every((path) => !isCode(path)))) return aim(created);
  if (paths.length > 0 && !paths.some(isCode)) {
    // "Set both": a setting, and its twin in the code.
    const twins = holds(prose, "both")
      ? wish.spoken.filter(({ isSure, definition }) => isSure && definition?.kind === "value")
      : [];
    return [await outsideCode(wish, paths, before, lookup), ...twins.map(editOf)].flatMap((option) => aim(option));
  }
  if (verb === "shell" && wish.spoken.every(({ isSure }) => !isSure)) return aim();

  const name = newNameIn(wish, earlier.length === 0 ? failure : "");
  if (name !== undefined) return aim(await newDefinition(name, wish, lookup));

  const byWords = await targetsFor(wish, paths.length > 0 ? paths : undefined, lookup);
  const hasTrail = pathsNamedIn(`${text}\n${failure}`, lookup.files).existing.some(({ line }) => line);
  const suspects = hasTrail ? await followFailure(`${text}\n${failure}`, byWords, lookup) : byWords;
  const [best] = suspects;
  // A clause that names nothing goes on about the same place, unless its words clearly lead elsewhere.
  const isLoose = paths.length === 0 && !wish.echoes && !wish.spoken.some(({ isSure }) => isSure);
  // A move, rename or removal sees to its callers by itself.
  const isDone = before && !["edit", "add", "write"].includes(before.step.action);
  if (isDone && holds(prose, "imports?|requires?|exports?|point|callers|references")) return aim(before);
  const putsToUse = before?.step.action === "add" && /^\w+ (?:it|that) (?:as|in|on|when|for|at)\b/.test(prose);
  if (isLoose && before && last && !putsToUse && !leadsElsewhere(wish, suspects, last)) return aim(before);
  if (isLoose && !before && !hasTrail && subject) return aim(editOf(subject));
  if (best && !isCode(best.path) && languageOf(best.path)?.kind === "data")
    return aim(await settingFor(wish, [best.path], lookup));
  const pair = pairIn(wish);
  if (pair.length > 0) return pair.flatMap((each) => aim(editOf(each)));
  if (paths.filter(isCode).length > 1 && /\band\b/.test(prose) && !hasTrail) {
    const wholly = (path: string): Option => ({ step: { action: "edit", path, what: "" } });
    return paths.flatMap((path) => aim(suspects.filter((each) => each.path === path).map(editOf)[0] ?? wholly(path)));
  }
  const anyFiles = lookup.files.filter(
    (path) => !isAside(path) && languageOf(path) && languageOf(path)?.kind !== "docs",
  );
  const wholeFiles = (
    paths.length > 0 ? paths.slice(0, 1) : anyFiles.length <= mostFiles && verb !== "add" ? anyFiles : []
  ).map((path): Option => ({ step: { action: "edit", path, what: "" } }));
  const options = best ? suspects.slice(0, mostOptions).map(editOf) : wholeFiles;
  return aim(...options);
}

/** A step for each file that a wish names as a place of work, and that no step reaches. */
async function leftOut(wish: Wish, aims: Aim[], lookup: Lookup): Promise<Aim[]> {
  const steps = aims.flatMap(({ options }) => options.slice(0, 1).map(({ step }) => step));
  if (steps.some(({ action }) => action === "move" || action === "rename")) return [];
  const isPlaceOfWork = (path: string) =>
    !isTestFile(path) &&
    !steps.some((step) => "path" in step && step.path === path) &&
    holds(
      wish.prose,
      `(?<!(?:like|as|defined|one|example|documented|described|shown)(?: \\w+){0,3} )(?:in|to|from) (?:the )?\\W?[\\w./]*?${escapeRegExp(posix.basename(path))}`,
    ) &&
    (isCode(path) ? wish.verb === "delete" || steps.some((step) => "path" in step && !isCode(step.path)) : true);
  const options = wish.files.filter(isPlaceOfWork).map(async (path): Promise<Option | undefined> => {
    if (!isCode(path)) return outsideCode(wish, [path], undefined, lookup);
    const [best] = await targetsFor(wish, [path], lookup);
    return best ? editOf(best) : { step: { action: "edit", path, what: "" } };
  });
  return (await Promise.all(options)).flatMap((option) =>
    option ? { text: wish.text, verb: wish.verb, options: [option] } : [],
  );
}

/** "a and b should both ..." */
function pairIn({ spoken, prose }: Wish): Target[] {
  const functions = spoken.filter(({ isSure, definition }) => isSure && definition?.kind !== "class");
  const listed = functions.map(({ name }) => `\\W?${escapeRegExp(name)}\\W{0,3}`).join(",? (?:and )?");
  return functions.length > 1 && holds(prose, listed) && !holds(prose, `(?:like|as|than|use|using) ${listed}`)
    ? functions
    : [];
}

function leadsElsewhere({ prose, verb }: Wish, suspects: Target[], last: Place): boolean {
  const [best] = suspects;
  const same = suspects.find((target) => target.path === last.path && target.symbol === last.symbol);
  return (
    best !== undefined &&
    verb !== "delete" &&
    !/^\W*(\w+ ){1,3}(it|them|that|this)\b/i.test(prose) &&
    best.score > Math.max(0.3, 1.7 * (same?.score ?? 0))
  );
}

function isRepeat({ options: [option] }: Aim, { options: [earlier] }: Aim): boolean {
  if (!option || !earlier) return false;
  const [step, done] = [option.step, earlier.step];
  const isInside =
    step.action === "edit" &&
    done.action === "edit" &&
    step.path === done.path &&
    (!done.symbol || step.symbol?.startsWith(`${done.symbol}.`));
  if (isInside && !isCode(step.path)) return true;
  const isSamePlace =
    option.place && earlier.place ? isSame(option.place, earlier.place) : option.place === earlier.place;
  return isSamePlace && JSON.stringify(option.step) === JSON.stringify(earlier.step);
}
