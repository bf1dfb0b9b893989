import type { ToolCall } from "../core/message.ts";
import type { Reply, ReplyListener } from "../core/model.ts";
import { restore, throughout } from "./control-tokens.ts";
import { endsInLoop } from "./repetition.ts";
import { splitThought } from "./think-tags.ts";

/** How a reply ended, and whichever figures the server gave for it. */
export interface Totals {
  ending: "stop" | "length";
  promptTokens?: number;
  cachedTokens?: number;
  outputTokens?: number;
  readMs?: number;
  writeMs?: number;
}

/** A piece of a reply, from any kind of server. The last one has the totals. */
export interface Chunk {
  text?: string;
  thinking?: string;
  calls?: ToolCall[];
  totals?: Totals;
}

export type Received = Omit<Reply, "usage"> & { totals?: Totals };

/** Reads a stream to its end, or until the model is seen to loop. */
export async function readReply(stream: AsyncIterable<Chunk>, listener: ReplyListener): Promise<Received> {
  const calls: ToolCall[] = [];
  let content = "";
  let thinking = "";
  let told = { thought: "", text: "" };
  let totals: Totals | undefined;

  const tell = (complete: boolean) => {
    const now = splitThought(content, complete);
    if (now.thought.length > told.thought.length) listener.onThinking?.(now.thought.slice(told.thought.length));
    if (now.text.length > told.text.length) listener.onText?.(now.text.slice(told.text.length));
    told = now;
  };

  for await (const chunk of stream) {
    content += chunk.text ?? "";
    thinking += chunk.thinking ?? "";
    if (chunk.thinking) listener.onThinking?.(chunk.thinking);
    for (const call of chunk.calls ?? []) calls.push({ ...call, args: throughout(call.args, restore) });
    tell(false);
    if (chunk.totals) totals = chunk.totals;
    else if (endsInLoop(chunk.thinking ? thinking : content)) break;
  }
  tell(true);
  const ending = totals?.ending ?? "looped";
  return { text: restore(told.text), thinking: thinking + told.thought, calls, ending, totals };
}
