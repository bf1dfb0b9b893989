import { diffArrays } from "diff";

const wordsIn = (line: string) => line.match(/\S+/g) ?? [];

/**
 * A rewrite that was meant only to add, with the lines that it dropped put back.
 * A line whose words all live on in a new line was extended, not dropped.
 */
export function onlyAdditions(old: string, rewrite: string): string {
  const parts = diffArrays(old.split("\n"), rewrite.trimEnd().split("\n"));
  const added = parts.filter((part) => part.added).flatMap(({ value }) => value);
  const livesOn = (line: string) =>
    line.trim() !== "" &&
    added.some((other) => wordsIn(line).every((word) => other.includes(word.replace(/[.,]$/, ""))));
  return parts.flatMap(({ value, removed }) => (removed ? value.filter((line) => !livesOn(line)) : value)).join("\n");
}
