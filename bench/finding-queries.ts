import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isTestFile } from "../src/code/language.ts";
import { hashOf } from "../src/index/hash.ts";

export interface Question {
  set: "commits" | "descriptions";
  query: string;
  path: string;
  symbol?: string;
}

const commitsPerRepository = 80;
/** These subjects do not say what the changed text is about. */
const chores = /\b(?:bump|release|revert|merge|typos?|deps|version|contributor|sponsors?|upgrade)\b/i;
const changelog = /^(?:changes|changelog|history)\b/i;

/** Half of the questions, by a hash of their words, are kept unseen while tuning. */
export const isUnseen = ({ query }: Question) => Number.parseInt(hashOf(query).slice(0, 2), 16) % 2 === 1;

/** The newest commits that changed one file that is still there, not counting tests and the changelog. */
export function commitQuestions(root: string): Question[] {
  const format = ["--no-merges", "--no-renames", "-2000", "--name-only", "--format=%x00%s"];
  const log = execFileSync("git", ["log", ...format], { cwd: root, encoding: "utf8", maxBuffer: 1e8 });
  const questions = new Map<string, Question>();
  for (const entry of log.split("\0").slice(1)) {
    const [subject = "", ...paths] = entry.split("\n").filter(Boolean);
    const query = subject.replace(/\s*\(#\d+\)/g, "");
    const [path, other] = paths.filter((path) => !isTestFile(path) && !changelog.test(path));
    if (!path || other || chores.test(query) || query.split(" ").length < 4 || !existsSync(join(root, path))) continue;
    if (!questions.has(query)) questions.set(query, { set: "commits", query, path });
  }
  return [...questions.values()].slice(0, commitsPerRepository);
}

/** Those written for the repository whose checkout has this folder name. */
export function descriptionQuestions(root: string): Question[] {
  return readFileSync(new URL("finding-descriptions.tsv", import.meta.url), "utf8")
    .split("\n")
    .map((line) => line.split("\t"))
    .filter(([repository]) => repository === basename(root))
    .map(([, path = "", symbol, query = ""]) => ({ set: "descriptions", query, path, symbol }));
}
