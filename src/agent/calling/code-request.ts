import { fenceFor, firstBlock } from "../../code/fence.ts";
import { languageOf } from "../../code/language.ts";
import { likelyImports } from "../../code/likely-imports.ts";
import { problem, say } from "../../context/prompts.ts";
import { unlessRefused } from "../../core/errors.ts";
import type { ToolCall } from "../../core/message.ts";
import { estimateTokens } from "../../core/tokens.ts";
import type { Task } from "../context.ts";
import type { CodeStep, Move, Turn } from "./caller.ts";
import { commissionFor } from "./commission.ts";

/** What to ask the model to write, and the call that its code completes. */
export interface Commission {
  prompt: string;
  /** The text to be replaced, if any. */
  old?: string;
  /** How the code must begin. */
  head?: string;
  /** The line after the wanted code: a model that reaches it has run on. */
  runsOnAt?: string;
  toCall(code: string): ToolCall;
}

/** Has the model write the code for a step whose tool and target are picked. */
export async function writeCode(task: Task, step: CodeStep, turn: Turn): Promise<Move> {
  const { conversation, dialogue, model } = task;
  const { prompt, old, head = "", runsOnAt, toCall } = await commissionFor(task, step, turn);
  const language = languageOf(step.path);
  const isDocument = language?.kind === "docs";
  const fence = fenceFor(isDocument ? `\`\`\`\n${old}` : (old ?? ""));
  // Opening the fence for the model, and stopping at the closing one, saves all its chatter.
  const opening = model.traits.continues ? `${fence}${language?.fence ?? ""}\n${head}` : "";
  const stop = opening ? [`\n${fence}`, ...(runsOnAt ? [`\n${runsOnAt}`] : [])] : undefined;
  const maxTokens = model.traits.small
    ? old
      ? estimateTokens(old) * 1.5 + 250
      : step.action === "add"
        ? 500
        : 1000
    : undefined;

  conversation.tell(prompt, say("dropped"));
  const reply = await dialogue.ask({ kind: "code", opening, stop, maxTokens, draw: turn.draw });
  // A template that was wrongly thought to continue a message has the model start again.
  const reopened = !(head && isDocument) && /^\s*```/.test(reply.text);
  const repeatsHead = /\w/.test(head) && reply.text.trimStart().startsWith(head);
  const written = (reopened ? "" : repeatsHead ? opening.slice(0, -head.length) : opening) + reply.text;
  const block = firstBlock(written, { isDocument });
  const isWhole = reply.ending === "stop" && (block?.closed || (opening !== "" && !reopened));
  const content = block?.closed ? written : `${written}\n${fence}`;
  conversation.add({ role: "assistant", content: isWhole ? content : written.slice(0, 200) }, say("dropped"));

  if (reply.ending === "looped") return { kind: "problem", text: problem("looped") };
  if (!block?.code.trim()) return { kind: "problem", text: problem("no_code") };
  if (!isWhole) return { kind: "problem", text: problem("cut_off") };
  return { kind: "calls", calls: [await withImports(task, step.path, toCall(block.code))] };
}

/** A reply that is spliced in by definition may begin with imports, so those that the model forgot go there. */
async function withImports({ workspace, gathered }: Task, path: string, call: ToolCall): Promise<ToolCall> {
  const key = call.name === "write" ? "content" : "new";
  const code = String(call.args[key]);
  if (call.args.old !== undefined || /^(#!|"""|from __future__)/.test(code)) return call;
  const file = call.name === "write" ? { path, text: "" } : await workspace.read(path);
  const paths = new Set([...(await workspace.changes()), ...gathered.places].map((each) => each.path));
  const others = await Promise.all([...paths].slice(0, 20).map((other) => unlessRefused(workspace.read(other))));
  const known = others.filter((other) => other !== undefined);
  return { ...call, args: { ...call.args, [key]: (await likelyImports(file, code, known)) + code } };
}
