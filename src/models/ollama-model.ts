import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, messageOf, UsageError } from "../core/errors.ts";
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
import { ServerDown, ServerError, withOllama } from "./client.ts";
import { readReply, type Totals } from "./read-reply.ts";
import { buildRequest, type Target } from "./request.ts";

const retryDelaysMs = [200, 1000, 4000];
const parserError = /pars(e|ing)|xml syntax|unexpected end of json|invalid character/i;
/** A parser error can leave the server holding the model. A retry's prompt is cached, so such a silence is that hang. */
const hangMs = 600_000;

export class OllamaModel implements Model {
  readonly name: string;
  readonly traits: ModelTraits;
  /** The last prompt and its reply: what the server has cached. */
  private cached = "";

  constructor(
    private readonly server: string,
    private readonly target: Target,
  ) {
    this.name = target.name;
    this.traits = target.profile.traits;
  }

  async chat(request: ModelRequest, listener: ReplyListener): Promise<Reply> {
    let mayHang = false;
    for (let retry = 0; ; retry++) {
      try {
        // The same draw would make the same unparsable call again.
        return await this.chatOnce(
          mayHang ? { ...request, draw: (request.draw ?? 0) + retry } : request,
          listener,
          mayHang,
        );
      } catch (error) {
        listener.signal.throwIfAborted();
        const delay = retryDelaysMs[retry];
        if (delay === undefined || !isPassing(error)) throw this.explain(error);
        mayHang = parserError.test(messageOf(error));
        listener.onRetry?.(mayHang ? "Ollama could not parse the reply" : "The connection to Ollama dropped");
        await sleep(delay, undefined, { signal: listener.signal });
      }
    }
  }

  private async chatOnce(request: ModelRequest, listener: ReplyListener, mayHang: boolean): Promise<Reply> {
    const started = performance.now();
    const hung = new AbortController();
    const giveUp = () => hung.abort(new UsageError(`Ollama has stopped answering. Run \`ollama stop ${this.name}\`.`));
    const watchdog = mayHang ? setTimeout(giveUp, hangMs) : undefined;
    try {
      const { totals, ...reply } = await withOllama(
        this.server,
        AbortSignal.any([listener.signal, hung.signal]),
        async (client) => {
          const stream = await client.chat(buildRequest(this.target, request));
          clearTimeout(watchdog);
          return readReply(stream, listener);
        },
      );
      return { ...reply, usage: this.account(request, reply, totals, performance.now() - started) };
    } finally {
      clearTimeout(watchdog);
    }
  }

  private account(request: ModelRequest, reply: Omit<Reply, "usage">, totals: Totals | undefined, ms: number): Usage {
    const prompt = JSON.stringify(request.tools ?? "") + request.messages.map(({ content }) => content).join("\n");
    const promptTokens = totals?.prompt_eval_count ?? estimateTokens(prompt);
    // Only recent servers say how much was cached.
    const cachedTokens =
      totals?.prompt_eval_cached_count ?? (promptTokens * sharedLength(prompt, this.cached)) / prompt.length;
    this.cached = `${prompt}${request.messages.at(-1)?.role === "assistant" ? "" : "\n"}${reply.text}`;
    return {
      calls: 1,
      promptTokens,
      newTokens: Math.round(promptTokens - cachedTokens),
      outputTokens: totals?.eval_count ?? estimateTokens(reply.thinking + reply.text),
      readMs: Math.round((totals?.prompt_eval_duration ?? 0) / 1e6),
      writeMs: Math.round((totals?.eval_duration ?? 0) / 1e6),
      modelMs: Math.round(ms),
      estimated: totals?.prompt_eval_count === undefined,
    };
  }

  private explain(error: unknown): Error {
    const message = messageOf(error);
    if (error instanceof UsageError) return error;
    if (/context (length|size)/i.test(message)) return new WindowOverflow(message);
    if (/more system memory/i.test(message)) {
      return new UsageError(
        `${this.name} does not fit in memory (${message}). Try \`freeai config --context 4k\` or a smaller model.`,
      );
    }
    return new Error(
      isDropped(error) ? "The connection to Ollama kept dropping. See its log." : `Ollama failed: ${message}`,
    );
  }
}

function isDropped(error: unknown): boolean {
  return error instanceof ServerDown || hasCode(error, "ECONNRESET", "EPIPE", "ABORT_ERR");
}

function isPassing(error: unknown): boolean {
  if (isDropped(error)) return true;
  if (error instanceof UsageError || /more system memory|context (length|size)/i.test(messageOf(error))) return false;
  // With no status, the error came in mid-stream: a parser error or a crashed runner.
  return !(error instanceof ServerError) || error.status >= 500;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
