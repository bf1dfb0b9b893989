import { posix } from "node:path";
import { isTestFile } from "../../code/language.ts";
import type { Place } from "../../core/event.ts";
import { type Clause, clausesOf } from "../clauses.ts";
import { speaksOf } from "../cues.ts";
import { listedFrom, newDefinition, newFile, newNameIn, newTest } from "./additions.ts";
import { targetsFor } from "./code-targets.ts";
import { editsFor } from "./edits.ts";
import { exactSteps } from "./exact.ts";
import { isSame, type Lookup } from "./lookup.ts";
import { rewordings } from "./rewording.ts";
import { outsideCode, scopeOf } from "./scope.ts";
import { sequelsOf } from "./sequels.ts";
import { editOf, editOfFile, isCode, type Option, placeOf, readWish, type Spoken, type Wish } from "./wish.ts";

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

/** Works out the steps of a request from its words and the project alone. Gives none if any clause is beyond that. */
export async function aimAt(clues: Clues, lookup: Lookup): Promise<Aim[]> {
  const aims: Aim[] = [];
  for (const [index, clause] of clausesOf(clues.request).entries()) {
    const wish = await readWish(clause, clues.request, index === 0 ? clues.mentioned : [], lookup);
    const own = (await stepsFor(wish, clues, aims, lookup)).map((options) => ({ ...clause, options }));
    if (own.some(({ options }) => options.length === 0)) return [];
    for (const aim of [...own, ...(await leftOut(wish, [...aims, ...own], lookup))]) {
      const twin = aims.find((earlier) => isRepeat(aim, earlier));
      if (twin) twin.text += twin.text.includes(aim.text) ? "" : `; ${aim.text}`;
      else aims.push(aim);
    }
  }
  return [...aims, ...(await sequelsOf(aims, clues.request, lookup))];
}

/** The steps that a wish comes to, each as its options. A step with none means that the model must plan. */
async function stepsFor(wish: Wish, { failure, recent }: Clues, earlier: Aim[], lookup: Lookup): Promise<Option[][]> {
  const { text, prose, verb, spoken } = wish;
  const only = (option: Option | undefined) => [option ? [option] : []];
  if (verb === "git") return only({ step: { action: "open", what: text } });
  const exact = await exactSteps(wish, lookup);
  if (exact.length > 0) return exact.flatMap(only);

  const before = earlier.at(-1)?.options[0];
  const last = before && placeOf(before);
  const subject =
    spoken.find(({ isSure }) => isSure) ?? last ?? (speaksOf(prose, "earlier_work") ? recent[0] : undefined);
  if (speaksOf(prose, "writing_tests") && (before || (!failure && /^test/i.test(newNameIn(wish, "") ?? "test"))))
    return only(await newTest(wish, subject ?? (await targetsFor(wish, undefined, lookup))[0], lookup));

  const isCommand = verb === "shell" && !spoken.some(({ isSure }) => isSure);
  // "Install with uv in the workflow" edits a file. "Install the dependencies" does not.
  if (isCommand && !before && !speaksOf(prose, "in_file")) return only(undefined);

  const paths = scopeOf(wish, last);
  if (paths.length > 0 && !paths.some(isCode)) {
    // "Set both": a setting, and its twin in the code.
    const twins = spoken.filter(({ isSure, definition }) => isSure && definition?.kind === "value");
    const outside = await outsideCode(wish, paths, before, lookup);
    return [...outside, ...(speaksOf(prose, "both") ? twins.map(editOf) : [])].flatMap(only);
  }
  const created = newFile(wish, lookup);
  if (created) return only(created);
  if (isCommand) return only(undefined);

  const name = newNameIn(wish, before ? "" : failure);
  const table = name && spoken.find((each) => isTable(each) && speaksOf(prose, "joining_value", { name: each.name }));
  if (table) return only(editOf(table));
  if (name !== undefined)
    return (await Promise.all(listedFrom(name, wish).map((each) => newDefinition(each, wish, lookup)))).flatMap(only);
  const reworded = await rewordings(wish, paths, lookup);
  if (reworded.length > 0) return reworded.flatMap(only);
  return editsFor(wish, { paths, failure, before, subject }, lookup);
}

const isTable = ({ isSure, definition, code }: Spoken) => isSure && definition?.kind === "value" && code.includes("\n");

/** A step for each file that a wish names as a place of work, and that no step reaches. */
async function leftOut(wish: Wish, aims: Aim[], lookup: Lookup): Promise<Aim[]> {
  const steps = aims.flatMap(({ options }) => options.slice(0, 1).map(({ step }) => step));
  if (steps.some(({ action }) => action === "move" || action === "rename")) return [];
  const isPlaceOfWork = (path: string) =>
    !isTestFile(path) &&
    !steps.some((step) => "path" in step && step.path === path) &&
    speaksOf(wish.prose, "place_of_work", { name: posix.basename(path) }) &&
    (isCode(path) ? wish.verb === "delete" || steps.some((step) => "path" in step && !isCode(step.path)) : true);
  const options = wish.files.filter(isPlaceOfWork).map(async (path) => {
    if (!isCode(path)) return outsideCode(wish, [path], undefined, lookup);
    const [best] = await targetsFor(wish, [path], lookup);
    return [best ? editOf(best) : editOfFile(path)];
  });
  return (await Promise.all(options)).flat().map((option) => ({ text: wish.text, verb: wish.verb, options: [option] }));
}

function isRepeat({ options: [option] }: Aim, { options: [earlier] }: Aim): boolean {
  if (!option || !earlier || option.exact || earlier.exact) return false;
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
