import { printable } from "../core/printable.ts";
import { paint } from "./paint.ts";

/** What follows the spinner: a bar where the end is known, then the text. */
export function progressLine(text: string, share?: number, columns = 80): string {
  if (share === undefined || Number.isNaN(share)) return printable(text);
  const done = Math.min(1, Math.max(0, share));
  const width = Math.min(24, Math.floor(columns / 4));
  const filled = Math.round(done * width);
  const bar = paint.cyan("━".repeat(filled)) + paint.dim("─".repeat(width - filled));
  return `${bar} ${String(Math.floor(done * 100)).padStart(3)}% ${printable(text)}`;
}
