import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { version } from "../../package.json";
import { logFolder } from "./places.ts";

const maxFileBytes = 256_000;
const maxTraceLength = 16_000;

/** Gives the log's path, or undefined where it cannot be written. A full log replaces the one before it. */
export function logError(home: string, error: unknown): string | undefined {
  const file = join(logFolder(home), "errors.log");
  const heading = `${new Date().toISOString()} freeai ${version}, Node ${process.version}, ${process.platform}`;
  try {
    mkdirSync(logFolder(home), { recursive: true, mode: 0o700 });
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > maxFileBytes) renameSync(file, `${file}.old`);
    appendFileSync(file, `${heading}\n${traceOf(error).slice(-maxTraceLength)}\n\n`, { mode: 0o600 });
    return file;
  } catch {
    // The first error is the one to show.
    return undefined;
  }
}

/** Stacks only: an error's other fields may hold a request, with its keys. */
function traceOf(error: unknown, depth = 0): string {
  if (!(error instanceof Error)) return inspect(error);
  const cause = error.cause && depth < 4 ? `\nCaused by: ${traceOf(error.cause, depth + 1)}` : "";
  return `${error.stack}${cause}`;
}
