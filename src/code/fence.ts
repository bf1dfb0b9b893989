/** A run of backticks longer than any that starts a line of the text. */
export function fenceFor(text: string): string {
  const runs = text.match(/^ {0,3}`{3,}/gm) ?? [];
  return "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.trimStart().length), 2) + 1);
}

export function fenced(text: string, info = ""): string {
  const fence = fenceFor(text);
  return `${fence}${info}\n${text.replace(/\n$/, "")}\n${fence}`;
}

export interface Block {
  code: string;
  closed: boolean;
}

/**
 * The first fenced block of a reply. In a document, fences of the same length may stand inside it, since models
 * rarely lengthen the outer one: there the block runs to the last fence.
 */
export function firstBlock(reply: string, { isDocument }: { isDocument: boolean }): Block | undefined {
  const lines = reply.split("\n");
  const start = lines.findIndex((line) => /^ {0,3}`{3,}[^`]*$/.test(line));
  const opening = /`+/.exec(lines[start] ?? "")?.[0];
  if (!opening) return undefined;
  const body = lines.slice(start + 1);
  const fences = body.flatMap((line, index) => (/^ {0,3}```/.test(line) ? [{ index, text: line.trim() }] : []));
  const bare = fences.filter(({ text }) => /^`+$/.test(text));
  const matching = bare.filter(({ text }) => text.length >= opening.length);
  // Inner blocks come in pairs, so an odd fence at the end is the outer one, whatever its length.
  const odd = fences.length % 2 === 1 ? bare.at(-1) : undefined;
  const closing = !isDocument ? matching[0] : opening.length > 3 ? (matching[0] ?? odd) : odd;
  return { code: body.slice(0, closing?.index).join("\n"), closed: closing !== undefined };
}
