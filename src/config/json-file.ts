import { readFileSync } from "node:fs";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { hasCode, UsageError } from "../core/errors.ts";

export type JsonObject = Record<string, unknown>;

/** A missing or blank file is an empty object. A broken one is named with its line. */
export function readJsonFile(path: string): JsonObject {
  return parseObject(readText(path), path);
}

/** Sets the keys that `change` returns (undefined removes one) and leaves the rest of the text as it is. */
export async function updateJsonFile(path: string, change: (current: JsonObject) => JsonObject): Promise<void> {
  const { updateFile } = await import("./replace-file.ts");
  await updateFile(path, () => {
    const text = readText(path);
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    return Object.entries(change(parseObject(text, path))).reduce(
      (json, [key, value]) => applyEdits(json, modify(json, [key], value, { formattingOptions })),
      text.trim() ? text : "{}\n",
    );
  });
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
