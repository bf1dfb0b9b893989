import { addAbortSignal } from "node:stream";
import type { Attachment } from "../core/agent.ts";
import { UsageError } from "../core/errors.ts";
import { maxTextBytes, textOf } from "../workspace/text.ts";

/** All of standard input, or nothing if that is a terminal. */
export async function pipedText(signal: AbortSignal): Promise<string> {
  if (process.stdin.isTTY) return "";
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(signal, process.stdin)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxTextBytes) {
      throw new UsageError(`Standard input is over ${maxTextBytes / 2 ** 20} MB. Narrow it with head, tail or grep.`);
    }
  }
  const text = textOf(Buffer.concat(chunks));
  if (text === undefined) throw new UsageError("Standard input is binary. Pipe in text.");
  return text;
}

/** A model that is asked to summarise nothing makes something up, so an empty pipe is refused. */
export async function pipedAttachment(signal: AbortSignal): Promise<Attachment> {
  const text = await pipedText(signal);
  if (text.trim()) return { name: "standard input", text };
  throw new UsageError("A lone - adds standard input to the task, but that is empty. Pipe text in, or drop the -.");
}
