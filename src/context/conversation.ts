import type { Message } from "../core/message.ts";
import { estimateTokens } from "../core/tokens.ts";

const tokensPerMessage = 5;
const tokensPerImage = 768;

interface Entry {
  message: Message;
  tokens: number;
  /** What is left of a bulky message once it is old. */
  stub?: string;
}

/** A point to come back to. It lapses if compaction has since rewritten what led up to it. */
export type Mark = { readonly entries: readonly Entry[] };

export function tokensOf(message: Message): number {
  const calls = message.role === "assistant" ? `${message.thinking ?? ""}${JSON.stringify(message.calls) ?? ""}` : "";
  const images = message.role === "user" ? (message.images?.length ?? 0) : 0;
  return estimateTokens(message.content + calls) + images * tokensPerImage + tokensPerMessage;
}

/**
 * The messages after the fixed prefix. The server caches the last prompt, so they only grow, or lose their tail;
 * older text changes only in `compact` and `restart`.
 */
export class Conversation {
  private entries: readonly Entry[] = [];

  constructor(private readonly onChange: (keep: number, added: Message[]) => void) {}

  get messages(): Message[] {
    return this.entries.map(({ message }) => message);
  }

  get tokens(): number {
    return sum(this.entries);
  }

  add(message: Message, stub?: string): void {
    this.become([...this.entries, entryOf(message, stub)]);
  }

  tell(content: string, stub?: string): void {
    this.add({ role: "user", content }, stub);
  }

  holds(text: string): boolean {
    return this.entries.some(({ message }) => message.content.includes(text));
  }

  mark(): Mark {
    return { entries: this.entries };
  }

  rewind({ entries }: Mark): void {
    if (entries.every((entry, index) => entry === this.entries[index])) this.become(entries);
  }

  /** A task that was stopped may end in calls with no result, which some servers refuse. */
  dropUnanswered(): void {
    const start = this.exchangeStarts().at(-1) ?? 0;
    const { message } = this.entries[start] ?? {};
    const calls = message?.role === "assistant" ? (message.calls?.length ?? 0) : 0;
    if (this.entries.length - start - 1 < calls) this.become(this.entries.slice(0, start));
  }

  restart(essentials: string): void {
    this.become([entryOf({ role: "user", content: essentials })]);
  }

  /**
   * Shrinks towards `target` tokens: first old reads and output go, then the oldest messages, for which `essentials`
   * then stands. The newest exchange is never touched. Says whether anything was freed.
   */
  compact(target: number, essentials: string): boolean {
    const newest = this.exchangeStarts().at(-1) ?? 0;
    let entries = this.entries.map((entry, index) =>
      index < newest && entry.stub !== undefined ? stubbed(entry, entry.stub) : entry,
    );
    if (sum(entries) > target) {
      const head = entryOf({ role: "user", content: essentials });
      const from = this.exchangeStarts().find((start) => head.tokens + sum(entries.slice(start)) <= target) ?? newest;
      entries = [head, ...entries.slice(from)];
    }
    if (sum(entries) >= this.tokens) return false;
    this.become(entries);
    return true;
  }

  /** Where the messages can be cut without parting a result from its call. */
  private exchangeStarts(): number[] {
    return this.entries.flatMap(({ message }, index) => (message.role === "tool" ? [] : [index]));
  }

  private become(entries: readonly Entry[]): void {
    const firstNew = entries.findIndex((entry, index) => entry !== this.entries[index]);
    const keep = firstNew < 0 ? entries.length : firstNew;
    if (keep === entries.length && keep === this.entries.length) return;
    this.entries = entries;
    this.onChange(keep, this.messages.slice(keep));
  }
}

const sum = (entries: readonly Entry[]) => entries.reduce((total, { tokens }) => total + tokens, 0);
const entryOf = (message: Message, stub?: string): Entry => ({ message, tokens: tokensOf(message), stub });

function stubbed(entry: Entry, content: string): Entry {
  const short = entryOf({ ...entry.message, content, ...(entry.message.role === "user" && { images: undefined }) });
  return short.tokens < entry.tokens ? short : entry;
}
