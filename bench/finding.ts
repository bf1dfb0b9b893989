// How often search finds the right file. See docs/search.md.
//   npx tsx bench/finding.ts [--unseen] [--misses] [--embedder all-minilm] CHECKOUT...
// Indexes are kept in FREEAI_HOME, so a second run embeds nothing.
import { parseArgs } from "node:util";
import { findHome, findProject } from "../src/config/project.ts";
import type { Place } from "../src/core/event.ts";
import { embedIndex } from "../src/index/embed-index.ts";
import { plainFinder } from "../src/index/plain-finder.ts";
import { ProjectIndex } from "../src/index/project-index.ts";
import { parseQuery } from "../src/index/query.ts";
import { weightOf } from "../src/index/score.ts";
import { openEmbedder } from "../src/models/embedder.ts";
import { serverUrl } from "../src/models/host.ts";
import { bestFirst } from "../src/ranking/rank.ts";
import { Workspace } from "../src/workspace/workspace.ts";
import { commitQuestions, descriptionQuestions, isUnseen, type Question } from "./finding-queries.ts";

const { values: flags, positionals: checkouts } = parseArgs({
  allowPositionals: true,
  options: {
    unseen: { type: "boolean", default: false },
    misses: { type: "boolean" },
    embedder: { type: "string" },
    only: { type: "string" },
  },
});
const { signal } = new AbortController();
const limit = 5;
const embedder = flags.embedder ? await openEmbedder(serverUrl(process.env), flags.embedder, signal) : undefined;
const outcomes = new Map<string, { file: number; definition: number; ms: number }[]>();

for (const checkout of checkouts) {
  const project = findProject(checkout, findHome(process.env));
  const workspace = new Workspace(project);
  const index = new ProjectIndex(project, workspace);
  await index.fresh({ signal }, async () => {});
  if (embedder) await embedIndex(index, embedder, signal);

  for (const question of [...commitQuestions(project.root), ...descriptionQuestions(project.root)]) {
    if (isUnseen(question) !== flags.unseen) continue;
    const { query } = question;
    await judge("no index", question, () => plainFinder(project, workspace).find(query, { limit, signal }));
    await judge("words", question, () => index.search(query, { limit, signal }));
    if (!embedder) continue;
    const vector = await embedder.embedQuery(query, signal);
    await judge("embeddings", question, () => byMeaning(index, query, vector));
    await judge("both", question, () => index.search(query, { limit, signal, vector }));
  }
}

console.table(
  [...outcomes].sort().map(([way, all]) => {
    const share = (key: "file" | "definition", top: number) =>
      `${Math.round((100 * all.filter((outcome) => outcome[key] <= top).length) / all.length)}%`;
    return {
      way,
      queries: all.length,
      "file first": share("file", 1),
      "file in top 5": share("file", 5),
      ...(way.startsWith("descriptions") && {
        "function first": share("definition", 1),
        "in top 3": share("definition", 3),
      }),
      "median ms": Math.round(all.map(({ ms }) => ms).sort((a, b) => a - b)[all.length >> 1] ?? 0),
    };
  }),
);

/** The top five are five hits, as a task would get them, and not five distinct files. */
async function judge(way: string, { set, query, path, symbol }: Question, search: () => Promise<Place[]>) {
  if (flags.only && !flags.only.split(",").includes(way)) return;
  const started = performance.now();
  const hits = await search();
  const ms = performance.now() - started;
  const file = hits.findIndex((hit) => hit.path === path) + 1 || Infinity;
  const isAnswer = (hit: Place) => hit.path === path && hit.symbol === symbol;
  const definition = hits.findIndex(isAnswer) + 1 || Infinity;
  const key = `${set}: ${way}`;
  outcomes.set(key, [...(outcomes.get(key) ?? []), { file, definition, ms }]);
  if (flags.misses && (symbol ? definition > 2 : file > 5)) {
    const top = hits.slice(0, 3).map((hit) => `${hit.path}#${hit.symbol ?? hit.startLine}`);
    console.log(`${way}: ${query}\n  wanted ${path} ${symbol ?? ""}; got ${top.join(", ")}`);
  }
}

/** Similarity alone, with the same preference for source files that the other ways have. */
async function byMeaning(index: ProjectIndex, request: string, vector: number[]): Promise<Place[]> {
  const query = parseQuery(request);
  const similarities = await index.vectors.nearest(vector, 200);
  const { chunks } = await index.words.candidates(parseQuery(""), [...similarities.keys()]);
  return bestFirst(
    chunks.map((chunk) => ({ ...chunk, score: (similarities.get(chunk.key) ?? 0) * weightOf(query, chunk) })),
  );
}
