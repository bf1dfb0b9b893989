import { StdinBuffer } from "@earendil-works/pi-tui/dist/stdin-buffer.js";

/** One key as the terminal sent it, or pasted text. */
export type Input = { key: string; paste?: undefined } | { key?: undefined; paste: string };

export const pasteMarks = { start: "\x1b[200~", end: "\x1b[201~" };

/** Longer than the gap between two pieces of one paste, shorter than anyone can feel. */
const quietMs = 15;
const textAfterLineEnd = /[\r\n][\t\P{Cc}]/u;

/**
 * Splits what a terminal sends into keys and pastes. Not every terminal brackets a paste, so a line end is held back
 * for a moment: if more text comes with it, it was pasted and is no press of Enter.
 */
export class KeyReader {
  private readonly keys = new StdinBuffer();
  private burst = "";
  private bracketed = false;
  private timer?: NodeJS.Timeout;

  constructor(private readonly onInput: (input: Input) => void) {
    this.keys.on("data", (key) => onInput({ key }));
    this.keys.on("paste", (paste) => {
      this.bracketed = false;
      onInput({ paste });
    });
  }

  read(chunk: string): void {
    clearTimeout(this.timer);
    const holding = this.burst !== "";
    this.burst += chunk;
    // The first bytes of the mark may have come with the chunk before.
    this.bracketed ||= (this.keys.getBuffer() + chunk).includes(pasteMarks.start);
    if (this.bracketed || !(holding || /[\r\n]/.test(chunk))) this.release();
    // A timer can fire before input that is already waiting has been read; an immediate cannot.
    else this.timer = setTimeout(() => this.releaseIfQuiet(), quietMs);
  }

  private releaseIfQuiet(): void {
    const { length } = this.burst;
    setImmediate(() => this.burst.length === length && this.release());
  }

  private release(): void {
    const text = this.burst;
    this.burst = "";
    if (this.bracketed) this.keys.process(text);
    else if (textAfterLineEnd.test(text)) this.onInput({ paste: text });
    // A line typed before the keyboard was taken ends in LF. On its own, LF is Ctrl+J.
    else this.keys.process(text.replace(/\r\n|(?<=.)\n/g, "\r"));
  }
}
