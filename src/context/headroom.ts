import { estimateTokens } from "../core/tokens.ts";
import { shrinkJson } from "./headroom-json.ts";
import { keepBestLines } from "./headroom-lines.ts";

const maxKeptCharacters = 32_000_000;
/** No token is longer, so a text past this ratio need not be counted. */
const longestToken = 20;

/** Shortens long tool output once, and keeps the whole of it under an id. */
export class Outputs {
  readonly #whole = new Map<string, string>();
  #count = 0;
  #characters = 0;

  shorten(text: string, maxTokens: number): string {
    if (fits(text, maxTokens)) return text;
    const lines = text.trimEnd().split(/\r?\n/);
    const note = `[Shortened. Read ${this.#keep(text)} for all ${lines.length} lines.]`;
    const budget = maxTokens - estimateTokens(note) - 2;
    return `${shrinkJson(text, (json) => fits(json, budget)) ?? keepBestLines(lines, budget)}\n${note}`;
  }

  /** Undefined for an unknown id, and for the oldest outputs once 32 million characters are held. */
  get(id: string): string | undefined {
    return this.#whole.get(id.toLowerCase());
  }

  #keep(text: string): string {
    this.#characters += text.length;
    for (const [id, old] of this.#whole) {
      if (this.#characters <= maxKeptCharacters) break;
      this.#whole.delete(id);
      this.#characters -= old.length;
    }
    const id = `c${++this.#count}`;
    this.#whole.set(id, text);
    return id;
  }
}

function fits(text: string, maxTokens: number): boolean {
  return text.length <= maxTokens * longestToken && estimateTokens(text) <= maxTokens;
}
