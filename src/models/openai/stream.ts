import { EventSourceParserStream } from "eventsource-parser/stream";
import type { ToolCall } from "../../core/message.ts";
import { errorIn } from "../client.ts";
import type { Chunk, Totals } from "../read-reply.ts";
import { parseJson } from "./api.ts";

interface Delta {
  content?: string | null;
  /** Servers differ in which of these holds a thought. */
  reasoning_content?: string | null;
  reasoning?: string | null;
  tool_calls?: { index?: number; id?: string; function?: { name?: string; arguments?: string } }[] | null;
}

interface Part {
  error?: unknown;
  choices?: { delta?: Delta; finish_reason?: string | null }[];
  usage?: { prompt_tokens?: number; completion_tokens?: number; prompt_tokens_details?: { cached_tokens?: number } };
  /** llama.cpp's. */
  timings?: { prompt_ms?: number; predicted_ms?: number };
}

interface Draft {
  id?: string;
  name: string;
  json: string;
}

/** Text passes as it comes. Calls arrive in fragments and the counts after the end, so both are in the last chunk. */
export async function* chunksOf(response: Response, key: string | undefined): AsyncIterable<Chunk> {
  const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  const drafts = new Map<number, Draft>();
  let finish: string | undefined;
  let figures: Pick<Part, "usage" | "timings"> = {};
  for await (const { data } of events ?? []) {
    if (data === "[DONE]") break;
    const { error, choices, usage, timings } = parseJson<Part>(data);
    if (error) throw new Error(errorIn(data, key));
    const { delta, finish_reason } = choices?.[0] ?? {};
    finish = finish_reason ?? finish;
    figures = { usage: usage ?? figures.usage, timings: timings ?? figures.timings };
    for (const { index = drafts.size, id, function: piece } of delta?.tool_calls ?? []) {
      const draft = drafts.get(index);
      const json = (draft?.json ?? "") + (piece?.arguments ?? "");
      drafts.set(index, { id: draft?.id || id || undefined, name: draft?.name || piece?.name || "", json });
    }
    yield { text: delta?.content ?? undefined, thinking: delta?.reasoning_content ?? delta?.reasoning ?? undefined };
  }
  // Taken for whole, half a function would be written to a file.
  if (!finish || /abort|error|filter/.test(finish)) {
    throw new Error(`its reply ended early${finish ? ` (${finish})` : ""}`);
  }
  const totals: Totals = {
    ending: finish === "length" ? "length" : "stop",
    promptTokens: figures.usage?.prompt_tokens,
    cachedTokens: figures.usage?.prompt_tokens_details?.cached_tokens,
    outputTokens: figures.usage?.completion_tokens,
    readMs: figures.timings?.prompt_ms,
    writeMs: figures.timings?.predicted_ms,
  };
  // The cap may have cut the last call anywhere, even before its arguments.
  const whole = [...drafts.values()].slice(0, finish === "length" ? -1 : undefined);
  yield { calls: whole.map(toCall), totals };
}

function toCall({ id, name, json }: Draft): ToolCall {
  try {
    return { id, name, args: { ...JSON.parse(json || "{}") } };
  } catch {
    throw new Error(`cannot parse the arguments of a call to ${name}`);
  }
}
