export const maxTextBytes = 16 * 2 ** 20;

export interface Encoding {
  label: string;
  bom: Buffer;
  encode(text: string): Buffer;
}

const utf8: Encoding = { label: "utf-8", bom: Buffer.of(), encode: (text) => Buffer.from(text) };
const declared: Encoding[] = [
  { ...utf8, bom: Buffer.of(0xef, 0xbb, 0xbf) },
  { label: "utf-16le", bom: Buffer.of(0xff, 0xfe), encode: (text) => Buffer.from(text, "utf16le") },
  { label: "utf-16be", bom: Buffer.of(0xfe, 0xff), encode: (text) => Buffer.from(text, "utf16le").swap16() },
];

/** What a file declares by its byte order mark. Nothing is guessed. */
export function encodingOf(bytes: Buffer): Encoding {
  return declared.find(({ bom }) => bom.equals(bytes.subarray(0, bom.length))) ?? utf8;
}

/** The text of a file as in `TextFile`, or undefined if it is binary or too large. */
export function textOf(bytes: Buffer): string | undefined {
  if (bytes.length > maxTextBytes) return undefined;
  const text = new TextDecoder(encodingOf(bytes).label).decode(bytes);
  return text.includes("\0") ? undefined : withLineFeeds(text);
}

export function withLineFeeds(text: string): string {
  return text.replace(/(?<!\r)\r+\n/g, "\n");
}
