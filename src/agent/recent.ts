import { diffArrays } from "diff";
import { definitionsOf } from "../code/definitions.ts";
import { definitionAt } from "../context/excerpt.ts";
import type { FileChange } from "../core/change.ts";
import type { Place } from "../core/event.ts";

const mostFiles = 4;

/** Where a task's changes begin: what "it" means in a follow-up. */
export function placesChanged(changes: FileChange[]): Promise<Place[]> {
  const kept = changes.filter(({ kind, after }) => kind !== "delete" && after).slice(0, mostFiles);
  return Promise.all(
    kept.map(async ({ path, before, after }) => {
      const definitions = await definitionsOf({ path, text: after });
      const fresh = changedLines(before, after);
      const definition = fresh.map((line) => definitionAt(definitions, line)).find(Boolean);
      const [line = 1] = fresh;
      const { symbol, startLine = line, endLine = line + 10 } = definition ?? {};
      return { path, symbol, startLine, endLine };
    }),
  );
}

/** The numbers of the new lines that hold text, or else of those that follow a removal. */
function changedLines(before: string, after: string): number[] {
  const added: number[] = [];
  const removals: number[] = [];
  let line = 1;
  for (const part of diffArrays(before.split("\n"), after.split("\n"), { timeout: 200 }) ?? []) {
    if (part.removed) {
      removals.push(line);
      continue;
    }
    for (const text of part.value) {
      if (part.added && text.trim()) added.push(line);
      line++;
    }
  }
  return added.length > 0 ? added : removals;
}
