import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { hasCode, UsageError } from "../core/errors.ts";

export type JsonObject = Record<string, unknown>;

/** A missing or blank file is an empty object. A broken one is named with its line. */
export function readJsonFile(path: string): JsonObject {
  return parseObject(readText(path), path);
}

/**
 * Sets the keys that `change` returns (undefined removes one) and leaves the rest of the text as it is.
 * Holds a lock, so that two instances do not lose each other's changes.
 */
export async function updateJsonFile(path: string, change: (current: JsonObject) => JsonObject): Promise<void> {
  const [{ default: lockfile }, { default: writeAtomically }] = await Promise.all([
    import("proper-lockfile"),
    import("write-file-atomic"),
  ]);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const release = await lockfile.lock(path, {
    realpath: false,
    stale: 5000,
    retries: { retries: 200, maxTimeout: 50, minTimeout: 5 },
  });
  try {
    let text = readText(path);
    const changes = change(parseObject(text, path));
    text = text.trim() ? text : "{}\n";
    for (const [key, value] of Object.entries(changes)) {
      text = applyEdits(text, modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
    }
    await writeAtomically(path, text);
  } finally {
    await release();
  }
}

function readText(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return "";
    throw error;
  }
}

function parseObject(text: string, path: string): JsonObject {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    throw new UsageError(
      `${path}, line ${line}: not valid JSON (${printParseErrorCode(error.error)}). Mend or remove it.`,
    );
  }
  if (typeof value !== "object" || Array.isArray(value)) {
    throw new UsageError(`${path} must hold one JSON object. Mend or remove it.`);
  }
  return value as JsonObject;
}
