import { Failure, messageOf } from "../core/errors.ts";
import type { Message } from "../core/message.ts";
import type { Model } from "../core/model.ts";
import type { Embedder } from "../models/embedder.ts";
import { importDefaults } from "./import-defaults.ts";

const { trial } = importDefaults;
/** Room for a model that thinks first. */
const maxTokens = 600;

/** Asks what any chat model knows. A wrong template or damaged weights show as a wrong reply, or one with no end. */
export async function tryChat(model: Model, signal: AbortSignal): Promise<string> {
  const messages: Message[] = [
    { role: "system", content: trial.system },
    { role: "user", content: trial.question },
  ];
  const { text, ending } = await model.chat({ messages, maxTokens }, { signal }).catch(doesNotRun);
  const said = `asked for a function that adds, it wrote ${JSON.stringify(text.trim().slice(0, 60))}`;
  if (ending === "stop" && text.includes(trial.answer)) return said;
  throw new Failure(
    `The model does not work: ${said}${ending === "stop" ? "" : " and did not stop"}. Try another build of it, or another --format.`,
  );
}

export async function tryEmbedder(embedder: Embedder, signal: AbortSignal): Promise<string> {
  const passages = [trial.text, trial.near, trial.far].map((text) => ({ title: "", text }));
  const [vector = [], ...others] = await embedder.embedPassages(passages, signal).catch(doesNotRun);
  const [near = 0, far = 0] = others.map((other) => vector.reduce((sum, x, at) => sum + x * (other?.[at] ?? 0), 0));
  const scores = `related sentences score ${near.toFixed(2)}, and unrelated ones ${far.toFixed(2)}`;
  if (near > far) return `in ${vector.length} dimensions, ${scores}`;
  throw new Failure(`The model does not work: ${scores}. Try another build of it.`);
}

function doesNotRun(error: unknown): never {
  throw new Failure(`The model does not run. ${messageOf(error)}`);
}
