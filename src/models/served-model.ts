import { setTimeout as sleep } from "node:timers/promises";
import { Failure, hasCode, messageOf, UsageError } from "../core/errors.ts";
import {
  type Model,
  type ModelRequest,
  type ModelTraits,
  type Reply,
  type ReplyListener,
  type Usage,
  WindowOverflow,
} from "../core/model.ts";
import { estimateTokens } from "../core/tokens.ts";
import { ServerDown, ServerError } from "./client.ts";
import type { Received } from "./read-reply.ts";

const retryDelaysMs = [200, 1000, 4000];
const parserError = /pars(e|ing)|xml syntax|unexpected end of json|invalid character/i;
const overflow = /context (length|size|window)|>= n_ctx|maximum model length/i;
const outOfMemory = /more system memory/i;

/** Sends one request and reads its reply: all that differs between kinds of server. */
export type Exchange = (request: ModelRequest, listener: ReplyListener, afterParserError: boolean) => Promise<Received>;

/** A model on any server: retries, counts tokens and explains failures. */
export class ServedModel implements Model {
  /** The last prompt and its reply: what the server has cached. */
  private cached = "";

  constructor(
    readonly name: string,
    readonly traits: ModelTraits,
    private readonly serverName: string,
    private readonly exchange: Exchange,
  ) {}

  async chat(request: ModelRequest, listener: ReplyListener): Promise<Reply> {
    let unparsed = false;
    for (let retry = 0; ; retry++) {
      try {
        const started = performance.now();
        // The same draw would make the same unparsable call again.
        const drawn = unparsed ? { ...request, draw: (request.draw ?? 0) + retry } : request;
        const received = await this.exchange(drawn, listener, unparsed);
        const { text, thinking, calls, ending } = received;
        return { text, thinking, calls, ending, usage: this.account(request, received, performance.now() - started) };
      } catch (error) {
        listener.signal.throwIfAborted();
        const delay = retryDelaysMs[retry];
        if (delay === undefined || !isPassing(error)) throw this.explain(error);
        unparsed = parserError.test(messageOf(error));
        listener.onRetry?.(
          unparsed ? `${this.serverName} could not parse the reply` : `The connection to ${this.serverName} dropped`,
        );
        await sleep(delay, undefined, { signal: listener.signal });
      }
    }
  }

  private account(request: ModelRequest, { text, thinking, totals }: Received, ms: number): Usage {
    const prompt = JSON.stringify(request.tools ?? "") + request.messages.map(({ content }) => content).join("\n");
    const promptTokens = totals?.promptTokens ?? estimateTokens(prompt);
    // Not every server says how much was cached.
    const cachedTokens = totals?.cachedTokens ?? (promptTokens * sharedLength(prompt, this.cached)) / prompt.length;
    this.cached = `${prompt}${request.messages.at(-1)?.role === "assistant" ? "" : "\n"}${text}`;
    return {
      calls: 1,
      promptTokens,
      newTokens: Math.round(promptTokens - cachedTokens),
      outputTokens: totals?.outputTokens ?? estimateTokens(thinking + text),
      readMs: Math.round(totals?.readMs ?? 0),
      writeMs: Math.round(totals?.writeMs ?? 0),
      modelMs: Math.round(ms),
      estimated: totals?.promptTokens === undefined,
    };
  }

  private explain(error: unknown): Error {
    const message = messageOf(error);
    if (error instanceof UsageError) return error;
    if (overflow.test(message)) return new WindowOverflow(message);
    if (outOfMemory.test(message)) {
      return new UsageError(
        `${this.name} does not fit in memory (${message}). Try \`freeai config --context 4k\` or a smaller model.`,
      );
    }
    if (isDropped(error)) return new KeptDropping(`The connection to ${this.serverName} kept dropping. See its log.`);
    return new Failure(`${this.serverName} failed: ${message}`);
  }
}

export class KeptDropping extends Failure {}

function isDropped(error: unknown): boolean {
  return error instanceof ServerDown || hasCode(error, "ECONNRESET", "EPIPE", "ABORT_ERR");
}

function isPassing(error: unknown): boolean {
  if (isDropped(error)) return true;
  if (error instanceof UsageError || [overflow, outOfMemory].some((fault) => fault.test(messageOf(error))))
    return false;
  // With no status, the error came in mid-stream: a parser error or a crashed runner.
  return !(error instanceof ServerError) || error.status >= 500 || error.status === 429;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
