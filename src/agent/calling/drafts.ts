import { diffArrays } from "diff";
import { speaksOf } from "../../context/intent.ts";
import { wordsOf } from "../../ranking/words.ts";

// What can be told of a small model's draft by comparing it with the request, with no further call.

/** The request's words that the file does not have yet: "add the pnpm command" cannot be done without "pnpm". */
export function newWords(request: string, fileText: string): string[] {
  const known = new Set(wordsOf(fileText));
  const words = request.match(/[\p{L}\p{N}]+(?:\.\d+)*/gu)?.slice(1) ?? [];
  const isNew = (word: string) =>
    /\d/.test(word) ? !fileText.includes(word) : wordsOf(word).some((stem) => !known.has(stem));
  return [...new Set(words.filter((word) => isNew(word) && !speaksOf(word, "framing")))];
}

/** Unable to make a change, a small model rewords a comment to say that it has. */
export function changesOnlyComments(old: string, draft: string): boolean {
  const code = (text: string) => text.replace(/^\s*(#(?![a-z[!])|\/\/|\/\*|\*[ /]).*$/gm, "").replace(/\s+/g, "");
  return code(old) === code(draft);
}

/** A rewrite that was meant only to add, with the lines that it dropped put back. A line that was extended stays so. */
export function onlyAdditions(old: string, draft: string): string {
  const parts = diffArrays(old.split("\n"), draft.trimEnd().split("\n"));
  const added = parts.filter((part) => part.added).flatMap(({ value }) => value.map((line) => line.split(/[\s.,]+/)));
  const wasExtended = (line: string) =>
    line.trim() !== "" && added.some((words) => line.split(/[\s.,]+/).every((word) => !word || words.includes(word)));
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
