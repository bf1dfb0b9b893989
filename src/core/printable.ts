import { stripVTControlCharacters } from "node:util";

const controls = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a file, a command or the model, unable to move the cursor, restyle the screen or reorder itself. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(controls, "");
}
