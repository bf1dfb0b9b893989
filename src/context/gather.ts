import { isTestFile, languageOf } from "../code/language.ts";
import { isSecretPath } from "../code/secrets.ts";
import type { Place } from "../core/event.ts";
import type { Finder, Hit } from "../core/finder.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Budget } from "./budget.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import { intentOf, speaksOf } from "./intent.ts";
import type { Mention } from "./mentions.ts";
import { type NamedPath, pathsNamedIn } from "./named-paths.ts";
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

/** A hit below this share of the best one's score is noise. */
const worthShowing = 0.7;
const mostFilesNamed = 8;

/** Picks the few definitions that matter to a request, with no model call. */
export async function gather(
  clues: Clues,
  { workspace, finder }: { workspace: Workspace; finder: Finder },
  budget: Budget,
  signal: AbortSignal,
): Promise<Gathered> {
  const { request, mentions, failure = "" } = clues;
  const files = await workspace.files();
  const isQuestion = intentOf(request) === "question";
  const clauses = isQuestion ? [{ text: request }] : clausesOf(request);
  const most = Math.max(2, Math.round(budget.hits / clauses.length));
  const shelf = new Shelf(workspace, budget.gather, clauses.length);
  const find = (query: string, within?: string[]) => finder.find(query, { limit: budget.hits * 4, within, signal });
  const { existing, absent } = pathsNamedIn(request, files);
  const mentioned = mentions.filter(({ folder }) => !folder);
  const parts: Part[] = [];

  /** The lines that a pasted traceback or a failing check points at, and from a test the code that it tries. */
  async function showFailure(): Promise<boolean> {
    const spots = mostTelling([...existing, ...pathsNamedIn(failure, files).existing].filter(({ line }) => line));
    for (const spot of spots) await shelf.showAround(spot);
    const [first] = spots;
    if (!first || !isTestFile(first.path)) return first !== undefined;
    const imports = (await shelf.read(first.path))?.text.match(/^.*\b(?:import|from|require|use)\b.*$/gm) ?? [];
    const imported = pathsNamedIn(imports.join("\n").replace(/\.{1,2}\//g, ""), files).existing.map(({ path }) => path);
    const query = `${request}\n${shelf.places[0]?.symbol ?? ""}\n${calledIn(shelf.text)}`;
    const near = imported.length > 0 ? (await find(query, imported)).filter(isSource) : [];
    const far = (await find(query)).filter(isSource);
    for (const hit of near.length > 0 ? [...best(near, most - 1), ...best(far, 1)] : best(far, most))
      await shelf.show(hit);
    return true;
  }

  async function showNamedFiles(named: string[], query: string): Promise<void> {
    for (const path of named) {
      const ranges = mentioned.filter((mention) => mention.path === path);
      for (const { startLine, endLine = 1 } of ranges) if (startLine) await shelf.show({ path, startLine, endLine });
      if (ranges.some(({ startLine }) => startLine)) continue;
      const share = budget.gather / clauses.length / (ranges.length > 0 ? named.length : named.length + 2);
      await shelf.showFile(
        path,
        best(await find(query, [path]), Math.ceil(most / named.length)),
        share,
        ranges.length > 0,
      );
    }
  }

  for (const clause of clauses) {
    const { text } = clause;
    const isFirst = parts.length === 0;
    const own = pathsNamedIn(text, files).existing.filter(({ line }) => !line);
    const everyNamed = new Set([...(isFirst ? mentioned : []), ...own].map(({ path }) => path));
    const named = [...everyNamed].filter((path) => !isSecretPath(path)).slice(0, mostFilesNamed);
    const wantsTests = speaksOf(text, "writing_tests") || (isQuestion && speaksOf(text, "tests"));
    // A later clause leans on the earlier: "... and remove the old one".
    const query = [text, ...parts.flatMap((part) => part.named)].join(" ");

    const isTraced = isFirst && (await showFailure());
    const hits = isTraced ? [] : (await find(query)).filter((hit) => wantsTests || isSource(hit));
    const namedHits = hits.filter((hit) => hit.named);
    if (isFirst && namedHits.length === 0 && speaksOf(text, "earlier_work")) {
      for (const place of clues.recent.slice(0, most)) await shelf.show(place);
    }
    await showNamedFiles(named, text);
    const isPlaced = named.some((path) => !isTestFile(path) || wantsTests);
    const namesCode = named.some((path) => languageOf(path)?.kind === "code");
    const wanted = isPlaced ? namedHits.filter((hit) => namesCode && !shelf.hasNamesake(hit)) : hits;
    for (const hit of best(wanted, isPlaced || shelf.isBusy ? 1 : most)) await shelf.show(hit);
    if (wantsTests && clause.verb === "add" && !shelf.places.some(({ path }) => isTestFile(path))) {
      const subject = shelf.places.map(({ path }) => path.replace(/^.*\/|\.\w+$/g, "")).join(" ");
      const [test] = (await find(`test ${subject} ${text}`)).filter(({ path }) => isTestFile(path));
      if (test) await shelf.show(test);
    }
    const sure = isTraced || named.length + namedHits.length > 0;
    // "Fix parse and add a limit" may well mean one place twice.
    if (!isFirst && !sure && !wantsTests && shelf.places[0]) await shelf.show(shelf.places[0]);
    parts.push({ ...clause, named, targets: shelf.takeTargets(named), sure });
  }

  const extras = await Promise.all(
    mentions.filter(({ folder }) => folder).map(({ path }) => folderTree(workspace, path)),
  );
  if (isQuestion && shelf.places.length > 0) {
    const referred = (await find(calledIn(shelf.text))).filter((hit) => hit.named && isSource(hit));
    for (const hit of referred.slice(0, budget.hits - 1)) await shelf.show(hit);
  }
  const isVague = !parts.some(({ sure }) => sure) && (isQuestion || shelf.places.length === 0);
  if (isVague) extras.push(files.length === 0 ? say("empty_project") : await projectOverview(workspace));

  const withheld = [...new Set([...mentioned, ...existing].map(({ path }) => path))].filter(isSecretPath);
  return { blocks: [...extras, ...shelf.blocks.reverse()], places: shelf.places, parts, absent, withheld };
}

const isSource = ({ path }: Place) => !isTestFile(path);

/** Every definition that is named, or failing that the hits near the top. Of namesakes, too, only those near the top. */
function best(hits: Hit[], most: number): Hit[] {
  const named = hits.filter((hit) => hit.named);
  const nameOf = ({ symbol = "" }: Hit) => symbol.split(".").at(-1);
  const rivalOf = (hit: Hit) => (hit.named ? named.find((other) => nameOf(other) === nameOf(hit)) : hits[0]) ?? hit;
  return (named.length > 0 ? named : hits)
    .filter((hit) => hit.score >= rivalOf(hit).score * worthShowing)
    .slice(0, most);
}

/** Of the lines in a traceback: the last and first in the code, and the first in a test. */
function mostTelling(spots: NamedPath[]): NamedPath[] {
  const inCode = spots.filter(({ path }) => !isTestFile(path));
  return [inCode.at(-1), inCode[0], spots.find(({ path }) => isTestFile(path))].filter((spot) => spot !== undefined);
}

/** The functions that some code calls, written as a query that names them. A method's name alone says too little. */
function calledIn(code: string): string {
  const calls = new Set(code.match(/\.?\b[A-Za-z_]\w{2,}(?=\()/g));
  return [...calls]
    .slice(0, 20)
    .map((name) => (name.startsWith(".") ? name.slice(1) : `${name}()`))
    .join(" ");
}
