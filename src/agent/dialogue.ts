import { type Conversation, tokensOf } from "../context/conversation.ts";
import type { TaskOptions } from "../core/agent.ts";
import { UsageError } from "../core/errors.ts";
import type { Emit } from "../core/event.ts";
import type { Message } from "../core/message.ts";
import { addUsage, type Model, type ModelRequest, noUsage, type Reply, WindowOverflow } from "../core/model.ts";
import { estimateTokens } from "../core/tokens.ts";
import type { Caller } from "./calling/caller.ts";
import { TaskStop } from "./context.ts";
import { ProseFilter } from "./prose-filter.ts";

const defaultMaxTurns = 200;
/** Compaction costs the whole cache, so it frees enough to be rare. */
const shareKept = 0.55;

export interface Ask extends Partial<Pick<ModelRequest, "schema" | "stop" | "draw" | "maxTokens">> {
  kind: "words" | "code" | "call";
  /** The start of the reply, which the model continues. */
  opening?: string;
}

interface Setting {
  model: Model;
  /** The name of the active server. */
  server: string;
  conversation: Conversation;
  emit: Emit;
  signal: AbortSignal;
  limits: Pick<TaskOptions, "maxTurns" | "maxTokens" | "verbose">;
  replyTokens: number;
  /** What must survive compaction. */
  essentials(): string;
  /** Another way of calling tools, for a model that keeps failing this one. */
  fallback?: Caller;
}

/** Every model call of one task goes through here, to be fitted into the window, counted and held to the limits. */
export class Dialogue {
  usage = noUsage;
  /** Real tokens per estimated token. */
  private scale = 1;

  constructor(
    public caller: Caller,
    private readonly setting: Setting,
  ) {}

  async ask(ask: Ask): Promise<Reply> {
    const { model, limits } = this.setting;
    const maxTurns = limits.maxTurns ?? defaultMaxTurns;
    if (this.usage.calls >= maxTurns)
      throw new TaskStop("failed", `Stopped at the limit of ${maxTurns} model calls (--max-turns).`);
    const left = (limits.maxTokens ?? Infinity) - this.usage.newTokens - this.usage.outputTokens;
    if (left <= 0) throw new TaskStop("failed", `Stopped at the limit of ${limits.maxTokens} tokens (--max-tokens).`);
    // A thought counts against the same cap as the reply.
    const wanted = model.traits.thinks ? Infinity : (ask.maxTokens ?? Infinity);
    const maxTokens = Math.ceil(Math.min(wanted, this.setting.replyTokens, left));
    for (let overflows = 0; ; overflows++) {
      this.makeRoom(maxTokens);
      try {
        return await this.send(ask, maxTokens);
      } catch (error) {
        if (!(error instanceof WindowOverflow)) throw error;
        if (overflows === 2) throw this.tooLarge();
        this.scale = Math.max(this.scale * 1.2, model.traits.window / this.estimate());
      }
    }
  }

  /** Changes the prefix, so the conversation starts again from its essentials. */
  fallBack(): boolean {
    const { fallback, conversation, essentials, emit } = this.setting;
    if (!fallback || this.caller === fallback) return false;
    this.caller = fallback;
    conversation.restart(essentials());
    emit({
      type: "notice",
      level: "info",
      text: "The model keeps failing its own tool calls. Switching to guided calls.",
    });
    return true;
  }

  /** Refuses a task that could not fit even in an empty conversation. */
  assertFits(request: string): void {
    if (this.roomBeside(request) < 0) throw this.tooLarge();
  }

  /** The tokens that an empty conversation has to spare, after the request and a reply. */
  roomBeside(request: string): number {
    const { model, replyTokens } = this.setting;
    return model.traits.window - this.prefixTokens() - estimateTokens(request) - replyTokens;
  }

  private async send({ kind, opening, ...asked }: Ask, maxTokens: number): Promise<Reply> {
    const { model, server, conversation, emit, signal, limits } = this.setting;
    const opened: Message[] = opening ? [{ role: "assistant", content: opening }] : [];
    const messages = [...this.caller.prefix, ...conversation.messages, ...opened];
    const delta = (kind: Ask["kind"] | "thinking" | "prose") => (text: string) => emit({ type: "delta", kind, text });
    let prose = new ProseFilter(delta("prose"));
    const request = { ...asked, messages, maxTokens, tools: this.caller.specs };
    if (limits.verbose) emit({ type: "request", request });
    emit({ type: "model-started", model: model.name, server });
    const reply = await model.chat(request, {
      signal,
      onText(text) {
        delta(kind)(text);
        if (kind === "words") prose.write(text);
      },
      onThinking: delta("thinking"),
      onRetry(reason) {
        prose = new ProseFilter(delta("prose"));
        emit({ type: "notice", level: "warning", text: `${reason}. Trying again.` });
        emit({ type: "model-started", model: model.name, server });
      },
    });
    prose.end();
    emit({ type: "model-finished", usage: reply.usage });
    this.usage = addUsage(this.usage, reply.usage);
    if (!reply.usage.estimated) this.scale = Math.min(Math.max(reply.usage.promptTokens / this.estimate(), 1), 2);
    return reply;
  }

  private makeRoom(replyTokens: number): void {
    const { model, conversation, emit, essentials } = this.setting;
    const room = (reserve: number) => (model.traits.window - reserve) / this.scale - this.prefixTokens();
    if (conversation.tokens <= room(replyTokens)) return;
    if (conversation.compact(room(this.setting.replyTokens) * shareKept, essentials())) {
      emit({ type: "notice", level: "info", text: "Compacted the conversation to fit the window." });
    }
    if (conversation.tokens > room(replyTokens / 4)) throw this.tooLarge();
  }

  private estimate(): number {
    return this.prefixTokens() + this.setting.conversation.tokens;
  }

  private prefixTokens(): number {
    const { prefix, specs } = this.caller;
    return prefix.reduce((total, message) => total + tokensOf(message), estimateTokens(JSON.stringify(specs ?? "")));
  }

  private tooLarge(): Error {
    const { name, traits } = this.setting.model;
    const cure = `Shorten it, or widen the window with \`freeai config --context ${traits.window * 2}\`.`;
    const message = `The task does not fit ${name}'s window of ${traits.window} tokens. ${cure}`;
    return this.usage.calls === 0 ? new UsageError(message) : new TaskStop("failed", message);
  }
}
