import { isSecretPath } from "../code/secrets.ts";
import type { Place } from "../core/event.ts";
import type { Finder } from "../core/finder.ts";
import { wordsOf } from "../ranking/words.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Budget } from "./budget.ts";
import { followReferences, type Search, searchFor } from "./clause-search.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import { intentOf } from "./intent.ts";
import type { Mention } from "./mentions.ts";
import { pathsNamedIn } from "./named-paths.ts";
import { folderTree, projectOverview } from "./overview.ts";
import { say } from "./prompts.ts";
import { Shelf, type Targets } from "./shelf.ts";

export interface Clues {
  request: string;
  mentions: Mention[];
  /** Where a failing check pointed, as `path:line`. */
  failure?: string;
  /** What the task before this one changed. */
  recent: Place[];
}

export interface Part extends Clause {
  targets: Targets;
  /** Files that the clause itself names. */
  named: string[];
  /** It named a file or a definition, so its targets are more than a guess. */
  sure: boolean;
}

export interface Gathered {
  /** Blocks of text for the model, best last: next to the task, where a model attends most. */
  blocks: string[];
  /** Best first. */
  places: Place[];
  /** What was found for each clause of the request. */
  parts: Part[];
  /** Paths in the request that do not exist yet. */
  absent: string[];
  /** Secret files that it names, which were left out. */
  withheld: string[];
}

export const nothingGathered: Gathered = { blocks: [], places: [], parts: [], absent: [], withheld: [] };

const mostHits = 14;
const mostFilesNamed = 8;

/** Picks the few definitions that matter to a request, with no model call. */
export async function gather(
  clues: Clues,
  { workspace, finder }: { workspace: Workspace; finder: Finder },
  budget: Budget,
  signal: AbortSignal,
): Promise<Gathered> {
  const { request, mentions, failure = "", recent } = clues;
  const files = await workspace.files();
  const isQuestion = intentOf(request) === "question";
  const clauses = isQuestion ? [{ text: request }] : clausesOf(request);
  const shelf = new Shelf(workspace, budget.gather, clauses.length);
  const search: Search = {
    ...{ shelf, files, budget, isQuestion },
    find: (query, within) => finder.find(query, { limit: mostHits, within, signal }),
    most: Math.max(2, Math.round(budget.hits / clauses.length)),
    tokens: budget.gather / clauses.length,
  };
  const { existing, absent } = pathsNamedIn(request, files);
  const spots = [...existing, ...pathsNamedIn(failure, files).existing].filter(({ line }) => line);
  const mentioned = mentions.filter(({ folder }) => !folder);

  const parts: Part[] = [];
  for (const clause of clauses) {
    const isFirst = parts.length === 0;
    const own = clause.text === request ? existing : pathsNamedIn(clause.text, files).existing;
    const paths = [...(isFirst ? mentioned : []), ...own.filter(({ line }) => !line)].map(({ path }) => path);
    const named = [...new Set(paths)].filter((path) => !isSecretPath(path)).slice(0, mostFilesNamed);
    const earlier = [...parts.flatMap((part) => part.named), ...wordsOf(shelf.places[0]?.symbol ?? "")];
    const pointers = { named, mentions, earlier, spots: isFirst ? spots : [], recent: isFirst ? recent : [] };
    const sure = await searchFor(clause, pointers, search);
    // "Fix parse and add a limit" may well mean one place twice.
    if (!isFirst && !sure) await shelf.show(...shelf.places.slice(0, 1));
    parts.push({ ...clause, named, sure, targets: shelf.takeTargets(named) });
  }
  if (isQuestion) await followReferences(search);

  const trees = await Promise.all(
    mentions.filter(({ folder }) => folder).map(({ path }) => folderTree(workspace, path)),
  );
  const isVague = !parts.some(({ sure }) => sure) && (isQuestion || shelf.blocks.length === 0);
  const overview = !isVague ? [] : [files.length === 0 ? say("empty_project") : await projectOverview(workspace)];
  const withheld = [...new Set([...mentioned, ...existing].map(({ path }) => path))].filter(isSecretPath);
  return { blocks: [...overview, ...trees, ...shelf.blocks.reverse()], places: shelf.places, parts, absent, withheld };
}
