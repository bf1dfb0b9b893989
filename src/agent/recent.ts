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
      const old = before.split("\n");
      const oldLines = new Set(old);
      const definitions = await definitionsOf({ path, text: after });
      const fresh = after.split("\n").flatMap((line, index) => (line.trim() && !oldLines.has(line) ? [index + 1] : []));
      const definition = fresh.map((line) => definitionAt(definitions, line)).find(Boolean);
      const [line = 1] = fresh;
      const { symbol, startLine = line, endLine = line + 10 } = definition ?? {};
      return { path, symbol, startLine, endLine };
    }),
  );
}
