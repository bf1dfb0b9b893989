import { problem, prompts } from "../../context/prompts.ts";
import type { Reply } from "../../core/model.ts";
import type { Tool } from "../../core/tool.ts";
import type { Caller, Move } from "./caller.ts";
import { namesOf, specOf } from "./specs.ts";
import { callsIn } from "./text-calls.ts";

/** A server's tool, whose name holds `__`, may do anything. */
const onlyReads = /^(?!.*__)(read|search|grep|view|list|ls|cat)/i;
const looksLikeCall = /<tool_call>|<function[= ]|^\s*(```\w*\s*)?\[?\s*\{\s*"name"\s*:.*"(arguments|parameters)"/s;

/** Tools go in Ollama's `tools`, and code in their arguments. */
export function nativeCaller(tools: readonly Tool[], rulesets: string): Caller {
  function moveIn(reply: Reply): Move {
    if (reply.ending === "looped") return { kind: "problem", text: problem("looped") };
    const written = reply.calls.length > 0 ? [] : callsIn(reply.text);
    const calls = [...reply.calls, ...written.map(({ name, args }) => ({ name, args }))];
    const mayBeCut = reply.ending === "length" || written.some(({ cutOff }) => cutOff);
    if (mayBeCut && calls.some(({ name }) => !onlyReads.test(name)))
      return { kind: "problem", text: problem("cut_off") };
    if (calls.length > 0) return { kind: "calls", calls };
    // The server silently drops a call that it cannot parse.
    if (reply.text.trim() && !looksLikeCall.test(reply.text)) return { kind: "words", text: reply.text };
    return {
      kind: "problem",
      text: reply.ending === "length" ? problem("cut_off") : problem("lost_call", { tools: namesOf(tools) }),
    };
  }

  return {
    way: "native",
    tools,
    prefix: [{ role: "system", content: `${prompts.system.native}\n${rulesets}` }],
    specs: tools.map(specOf),
    instruct: (_task, instruction) => instruction,
    resultMessage: (call, content) => ({ role: "tool", name: call.name, callId: call.id, content }),

    async next({ dialogue, conversation }, { draw }) {
      const reply = await dialogue.ask({ kind: "words", draw });
      const move = moveIn(reply);
      const calls = move.kind === "calls" ? move.calls : undefined;
      // A recovered call is kept in its proper form, which teaches the model that form. A failed reply is kept short.
      const content =
        move.kind === "problem" ? reply.text.slice(0, 200) : calls && reply.calls.length === 0 ? "" : reply.text;
      conversation.add({ role: "assistant", content, thinking: reply.thinking || undefined, calls });
      return move;
    },
  };
}
