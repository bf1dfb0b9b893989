import type { WriteStream } from "node:tty";
import { stripVTControlCharacters } from "node:util";
import { Chalk } from "chalk";

/** Node knows of NO_COLOR and dumb terminals; chalk's own detection does not. */
const hasColour = (stream: WriteStream) => stream.isTTY && stream.hasColors();

/** Only the sixteen named colours, which every theme, light or dark, keeps readable. */
export const paint = new Chalk({ level: hasColour(process.stdout) || hasColour(process.stderr) ? 1 : 0 });

/** Faint text is no colour, and without it a suggestion could not be told from what was typed. */
export const ghostly = new Chalk({ level: 1 }).dim;

/** One of the two streams may be a pipe while the other is a terminal. */
export function writeLine(stream: WriteStream, text: string): void {
  stream.write(`${hasColour(stream) ? text : stripVTControlCharacters(text)}\n`);
}

/** A pipe has no width, and some terminals report zero. */
export const columnsOf = (stream: WriteStream) => stream.columns || 80;
