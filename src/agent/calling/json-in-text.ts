export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export interface JsonInText {
  /** Undefined when it is not valid, even with its slips mended. */
  value: unknown;
  end: number;
  /** If not, `value` is what it would be were it closed where the text ends. */
  closed: boolean;
}

/** Reads the object or array that opens at `start`. Raw line breaks in strings and trailing commas are forgiven. */
export function jsonAt(text: string, start: number): JsonInText {
  const closers: string[] = [];
  const json: string[] = [];
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const char = text.charAt(index);
    if (inString) {
      inString = char !== '"';
      json.push(char === "\\" ? char + text.charAt(++index) : char < " " ? JSON.stringify(char).slice(1, -1) : char);
    } else if (char === "}" || char === "]") {
      if (json.at(-1) === ",") json.pop();
      json.push(char);
      closers.pop();
      if (closers.length === 0) return { value: parseJson(json.join("")), end: index + 1, closed: true };
    } else if (char.trim()) {
      inString = char === '"';
      if (char === "{" || char === "[") closers.push(char === "{" ? "}" : "]");
      json.push(char);
    }
  }
  const value = parseJson(json.join("") + (inString ? '"' : "") + closers.reverse().join(""));
  return { value, end: text.length, closed: false };
}
