import { estimateTokens } from "../src/core/tokens.ts";
import { startProxy } from "../src/evals/proxy.ts";

/** A piece of a reply, in Ollama's API or OpenAI's. */
interface Chunk {
  message?: { content?: string };
  prompt_eval_count?: number;
  eval_count?: number;
  choices?: { delta?: { content?: string }; message?: { content?: string } }[];
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null;
}

const chatPaths = ["/api/chat", "/v1/chat/completions"];

/** Counts every agent's tokens in the same way, from what the server says as it passes by. */
export async function startMeter(upstream: string) {
  const counts = { calls: 0, refusedCalls: 0, estimatedCalls: 0, promptTokens: 0, outputTokens: 0 };
  const said: string[] = [];
  const proxy = await startProxy(upstream, async ({ path, body, forward }) => {
    if (!chatPaths.includes(path)) return void (await forward());
    // An agent that is stopped while the server reads has still sent its prompt.
    const reply = await forward().catch(() => "");
    if (reply === undefined) return void counts.refusedCalls++;
    const chunks = [...reply.matchAll(/^(?:data: )?(\{.*)$/gm)].map(([, json = ""]): Chunk => JSON.parse(json));
    const last = chunks.at(-1);
    const prompt = last?.prompt_eval_count ?? last?.usage?.prompt_tokens;
    counts.calls++;
    if (prompt === undefined) counts.estimatedCalls++;
    counts.promptTokens += prompt ?? estimateTokens(promptOf(body));
    counts.outputTokens += last?.eval_count ?? last?.usage?.completion_tokens ?? chunks.length;
    said.push(chunks.map(textOf).join(""));
  });
  return { ...proxy, counts, said };
}

function textOf({ message, choices: [choice] = [] }: Chunk): string {
  return (message ?? choice?.delta ?? choice?.message)?.content ?? "";
}

function promptOf(body: string): string {
  const { messages = [], tools = [] } = JSON.parse(body) as { messages?: { content?: unknown }[]; tools?: unknown[] };
  return [...messages.map(({ content }) => content), ...tools]
    .map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
    .join("\n");
}
