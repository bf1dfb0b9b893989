import { isTestFile, languageOf } from "../code/language.ts";
import { isSecretPath } from "../code/secrets.ts";
import type { Place } from "../core/event.ts";
import type { Finder, Hit } from "../core/finder.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Budget } from "./budget.ts";
import { intentOf, speaksOf } from "./intent.ts";
import type { Mention } from "./mentions.ts";
import { type NamedPath, pathsNamedIn } from "./named-paths.ts";
import { folderTree, projectOverview } from "./overview.ts";
import { say } from "./prompts.ts";
import { Shelf } from "./shelf.ts";

export interface Clues {
  request: string;
  mentions: Mention[];
  /** What a failing check printed. */
  failure?: string;
  /** What the task before this one changed. */
  recent: Place[];
}

export interface Gathered {
  /** Blocks of text for the model, best last: next to the task, where a model attends most. */
  blocks: string[];
  /** Best first. */
  places: Place[];
  /** Each file that was shown or named, with the symbols that were shown of it. */
  targets: Map<string, string[]>;
  /** Files that the request itself names. */
  named: string[];
  /** Paths in the request that do not exist yet. */
  absent: string[];
  /** Secret files that it names, which were left out. */
  withheld: string[];
  /** The request named a file or a definition, so the places are more than a guess. */
  sure: boolean;
}

export const nothingGathered: Gathered = {
  blocks: [],
  places: [],
  targets: new Map(),
  named: [],
  absent: [],
  withheld: [],
  sure: false,
};

/** A hit below this share of the best one's score is noise. */
const worthShowing = 0.55;
const mostFilesNamed = 8;

/** Picks the few definitions that matter to a request, with no model call. */
export async function gather(
  clues: Clues,
  sources: { workspace: Workspace; finder: Finder },
  budget: Budget,
  signal: AbortSignal,
): Promise<Gathered> {
  const { workspace, finder } = sources;
  const { request, mentions, failure } = clues;
  const files = await workspace.files();
  const { existing, absent } = pathsNamedIn(request, files);
  const everyNamed = [...new Set([...mentions.filter(({ folder }) => !folder), ...existing].map(({ path }) => path))];
  const named = everyNamed.filter((path) => !isSecretPath(path)).slice(0, mostFilesNamed);
  const shelf = new Shelf(workspace, budget.gather);
  const find = (query: string, limit: number, within?: string[]) => finder.find(query, { limit, within, signal });

  for (const mention of mentions.filter(({ startLine }) => startLine)) {
    await shelf.show({
      path: mention.path,
      startLine: mention.startLine ?? 1,
      endLine: mention.endLine ?? mention.startLine ?? 1,
    });
  }
  const pointedAt = [...existing, ...pathsNamedIn(failure ?? "", files).existing].filter(({ line }) => line);
  for (const spot of mostTelling(pointedAt)) await shelf.showAround(spot);

  // A failing test names the code under test, which the request often does not.
  const query = failure ? `${request}\n${calledIn(shelf.text)}` : request;
  const hits = await find(query, budget.hits * 3);
  const namedHits = hits.filter((hit) => hit.named && !isTestFile(hit.path));
  const sure = named.length > 0 || namedHits.length > 0;

  if (speaksOf(request, "earlier_work") && namedHits.length === 0) {
    for (const place of clues.recent.slice(0, budget.hits)) await shelf.show(place);
  }
  for (const path of named) {
    const isMentioned = mentions.some((mention) => mention.path === path);
    if (mentions.some((mention) => mention.path === path && mention.startLine)) continue;
    const share = budget.gather / (isMentioned ? named.length : named.length + 2);
    const inside = best(await find(query, budget.hits, [path]), Math.ceil(budget.hits / named.length));
    await shelf.showFile(path, inside, share, isMentioned);
  }
  const namesCode = named.some((path) => languageOf(path)?.kind === "code" && !isTestFile(path));
  const found =
    namedHits.length > 0 ? namedHits.filter((hit) => !namesCode || !shelf.hasNamesake(hit)) : namesCode ? [] : hits;
  const room = Math.max(budget.hits - shelf.places.length, sure || failure ? 1 : 0);
  for (const hit of best(found, room)) await shelf.show(hit);
  if (speaksOf(request, "writing_tests") && !shelf.places.some(({ path }) => isTestFile(path))) {
    const subject = shelf.places.map(({ path, symbol }) => `${path} ${symbol ?? ""}`).join(" ");
    const [test] = await find(`test ${subject} ${request}`, 1, files.filter(isTestFile).slice(0, 500));
    if (test && isTestFile(test.path)) await shelf.show(test);
  }

  const extras = await Promise.all(
    mentions.filter(({ folder }) => folder).map(({ path }) => folderTree(workspace, path)),
  );
  if (intentOf(request) === "question" && shelf.places.length > 0) {
    const referred = (await find(calledIn(shelf.text), budget.hits * 2)).filter(
      (hit) => hit.named && !isTestFile(hit.path),
    );
    for (const hit of referred.slice(0, budget.hits - 1)) await shelf.show(hit);
  }
  if (files.length === 0) extras.push(say("empty_project"));
  else if (!sure && (intentOf(request) === "question" || shelf.places.length === 0))
    extras.push(await projectOverview(workspace));

  const targets = new Map([...named.map((path): [string, string[]] => [path, []]), ...shelf.symbols]);
  return {
    blocks: [...extras, ...shelf.blocks.reverse()],
    places: shelf.places,
    targets,
    named,
    absent,
    withheld: everyNamed.filter(isSecretPath),
    sure,
  };
}

function best(hits: Hit[], most: number): Hit[] {
  const named = hits.filter((hit) => hit.named);
  const top = hits[0]?.score ?? 0;
  return (named.length > 0 ? named : hits.filter(({ score }) => score >= top * worthShowing)).slice(0, most);
}

/** Of the lines in a traceback: the deepest in the code, and the first in a test. */
function mostTelling(spots: NamedPath[]): NamedPath[] {
  const inCode = spots.filter(({ path }) => !isTestFile(path));
  return [inCode.at(-1), inCode[0], spots.find(({ path }) => isTestFile(path))].filter((spot) => spot !== undefined);
}

/** The names that some code calls, written as a query that names them. */
function calledIn(code: string): string {
  return [...new Set(code.match(/\b[A-Za-z_]\w{2,}(?=\()/g))]
    .slice(0, 20)
    .map((name) => `${name}()`)
    .join(" ");
}
