import type { ChatResponse } from "ollama/browser";
import { messageOf } from "../core/errors.ts";
import type { ToolCall } from "../core/message.ts";
import type { Reply, ReplyListener } from "../core/model.ts";
import { restore, throughout } from "./control-tokens.ts";
import { endsInLoop } from "./repetition.ts";
import { splitThought } from "./think-tags.ts";

/** The last chunk. The server leaves out any figure that is zero. */
export type Totals = Partial<ChatResponse> & { prompt_eval_cached_count?: number };

/** Reads a stream to its end, or until the model is seen to loop. */
export async function readReply(
  stream: AsyncIterable<ChatResponse>,
  listener: ReplyListener,
): Promise<Omit<Reply, "usage"> & { totals?: Totals }> {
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

  try {
    for await (const chunk of stream) {
      const { message } = chunk;
      content += message?.content ?? "";
      thinking += message?.thinking ?? "";
      if (message?.thinking) listener.onThinking?.(message.thinking);
      for (const call of message?.tool_calls ?? []) {
        const id = "id" in call ? String(call.id) : undefined;
        calls.push({ id, name: call.function.name, args: throughout(call.function.arguments ?? {}, restore) });
      }
      tell(false);
      if (chunk.done) totals = chunk;
      else if (endsInLoop(message?.thinking ? thinking : content)) break;
    }
  } catch (error) {
    // The server's own guard against loops ends the stream cleanly, with neither `done` nor an error.
    if (!messageOf(error).startsWith("Did not receive done")) throw error;
  }
  tell(true);
  const ending = !totals ? "looped" : totals.done_reason === "length" ? "length" : "stop";
  return { text: restore(told.text), thinking: thinking + told.thought, calls, ending, totals };
}
