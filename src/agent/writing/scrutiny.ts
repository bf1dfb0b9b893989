import { diffArrays, diffWords } from "diff";
import { codeLinesOf } from "../../code/comments.ts";
import { mentions } from "../../code/text.ts";
import { speaksOf } from "../../context/cues.ts";
import { wordsOf } from "../../ranking/words.ts";

// What can be told of a small model's draft by comparing it with the request, with no further call.

/** The names, numbers and commands of a request that a file does not have yet. Prose that lacks one is not what was asked. */
export function newFacts(request: string, fileText: string, path: string): string[] {
  const facts =
    request.match(
      /(?<=`)[^`\s][^`\n]*(?=`)|(?<![\w-])(?:--?[a-z][\w-]+|[\w-]*(?:\w[_.]\w|\d|[a-z][A-Z])[\w.-]*\w|\d|[A-Z]{2,5}\b)/g,
    ) ?? [];
  const isNew = (fact: string) =>
    !mentions(fileText, fact) &&
    !path.toLowerCase().includes(fact.toLowerCase()) &&
    !/^(e\.g|i\.e|API|CLI|FAQ|PR)$/.test(fact);
  return [...new Set(facts.filter(isNew))];
}

/** Whether what a draft adds to some prose has a word of the request: a new one, if the request has any. */
export function addsWordOf(request: string, old: string, draft: string): boolean {
  const added = diffWords(old, draft).flatMap(({ added, value }) => (added ? wordsOf(value) : []));
  const wanted = wordsOf(
    request
      .split(/\s+/)
      .filter((word) => !speaksOf(word, "framing"))
      .join(" "),
  );
  const known = new Set(wordsOf(old));
  const fresh = wanted.filter((word) => !known.has(word));
  return wanted.length === 0 || (fresh.length > 0 ? fresh : wanted).some((word) => added.includes(word));
}

/** Unable to make a change, a small model rewords a comment to say that it has. */
export function changesOnlyComments(old: string, draft: string): boolean {
  const code = (text: string) => codeLinesOf(text).join("").replace(/\s+/g, "");
  return code(old) === code(draft);
}

export const changesOnlySpace = (old: string, draft: string) => old.replace(/\s/g, "") === draft.replace(/\s/g, "");

/** A small model drops a backslash from a line that it only had to copy. If that is its whole change, it was meant. */
export function withEscapesKept(old: string, draft: string): string {
  const bare = (line: string) => line.trim().replaceAll("\\", "");
  const oldLines = new Set(old.split("\n").map((line) => line.trim()));
  const byBare = new Map([...oldLines].map((line) => [bare(line), line]));
  const mended = draft.replace(/\S(?:.*\S)?/g, (line) => {
    const was = byBare.get(bare(line)) ?? line;
    return was.length > line.length && !oldLines.has(line) ? was : line;
  });
  return changesOnlySpace(old, mended) ? draft : mended;
}

/** A rewrite that was meant only to add, with the lines that it dropped put back. A line that was extended stays so. */
export function onlyAdditions(old: string, draft: string): string {
  const parts = diffArrays(old.split("\n"), draft.trimEnd().split("\n"));
  const added = parts.filter((part) => part.added).flatMap(({ value }) => value.map((line) => line.split(/[\s.,]+/)));
  const wasExtended = (line: string) =>
    /\w/.test(line) && added.some((words) => line.split(/[\s.,]+/).every((word) => !word || words.includes(word)));
  return parts
    .flatMap(({ value, removed }) => (removed ? value.filter((line) => !wasExtended(line)) : value))
    .join("\n");
}

/** A new section without the sentences that the model copied from the sections beside it. */
export function withoutCopies(draft: string, fileText: string): string {
  const existing = new Set(fileText.split("\n").filter((line) => /^\s*([-*] )?\p{Lu}\S*( \S+){2,}/u.test(line)));
  return draft
    .split("\n")
    .filter((line) => !existing.has(line))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n");
}

/** Asked for a change that it cannot see how to make, a small model often cuts the code short instead. */
export function dropsMuch(old: string, draft: string): boolean {
  const count = (text: string) => codeLinesOf(text).filter((line) => /\w/.test(line)).length;
  return count(old) - count(draft) >= Math.max(3, count(old) * 0.3);
}
