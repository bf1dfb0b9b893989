import { gitQuestionIn, intentOf } from "../../context/intent.ts";
import { problem, prompts, say } from "../../context/prompts.ts";
import type { Message } from "../../core/message.ts";
import type { ModelTraits } from "../../core/model.ts";
import type { Tool } from "../../core/tool.ts";
import { typedUrls, wantsWeb } from "../../web/wanted.ts";
import type { Task } from "../context.ts";
import { stepFrom, stepsIn } from "../plan-text.ts";
import { writeCode } from "../writing/code-request.ts";
import { type Caller, type Move, needsCode, type Turn } from "./caller.ts";
import { choicesFor, consultable } from "./choices.ts";
import { isRecord, jsonAt } from "./json-in-text.ts";

const validPick = '{"action":"read","path":"src/app.py"}';

/** The model picks a tool in JSON under a schema, and writes code in a second reply, in a plain fence. */
export function guidedCaller(tools: readonly Tool[], rulesets: string, { small }: ModelTraits): Caller {
  // A small model seldom plans, so it reads how to only when it must.
  const examples = prompts.example
    .filter(({ plans }) => !(plans && small))
    .flatMap(({ user, assistant }): Message[] => [
      { role: "user", content: user },
      { role: "assistant", content: assistant },
    ]);
  return {
    way: "guided",
    tools,
    prefix: [
      { role: "system", content: [prompts.system.guided, ...(small ? [] : [say("planning")]), rulesets].join("\n") },
      ...examples,
    ],
    briefing: small ? say("planning") : undefined,
    instruct: (task, what, step) =>
      step ? undefined : say("open_step", { what, actions: choicesFor(task, tools, false).names }),
    resultMessage(call, output, final) {
      if (!final) return { role: "user", content: say("next", { output }) };
      // What a server said may be what the next step needs.
      const isServers = tools.some(({ name, foreign }) => foreign && name === call.name);
      return isServers ? { role: "user", content: output } : undefined;
    },

    async next(task, turn) {
      if (turn.step) return writeCode(task, turn.step, turn);
      const lookUp =
        task.model.traits.small && turn.planning && !task.looked
          ? (webCallFor(task.request, tools) ?? gitCallFor(task))
          : undefined;
      if (lookUp) {
        task.looked = [];
        return lookUp;
      }
      const isQuestion = !task.plan && intentOf(task.request) === "question";
      // A small model that is offered a look around takes it for ever.
      if (isQuestion && task.model.traits.small && consultable(task, tools).length === 0) return answer(task);
      return pick(task, tools, turn);
    },
  };
}

/** Given an address or told to search, a small model would answer without looking. */
function webCallFor(request: string, tools: readonly Tool[]): Move | undefined {
  if (!tools.some(({ name }) => name === "fetch_page") || !wantsWeb(request)) return undefined;
  const url = typedUrls(request)[0]?.href;
  return url ? callOf("fetch_page", { url }) : callOf("web_search", { query: request.slice(0, 200) });
}

/** Asked what has changed, it would answer from code that the words happen to match. */
function gitCallFor({ request, project }: Task): Move | undefined {
  const action = project.isGit ? gitQuestionIn(request) : undefined;
  return action && callOf("git", { action });
}

async function pick(task: Task, tools: readonly Tool[], turn: Turn): Promise<Move> {
  const { schema, note } = choicesFor(task, tools, turn.planning);
  if (note && !task.conversation.holds(note)) task.conversation.tell(note);
  const reply = await task.dialogue.ask({ kind: "call", schema, draw: turn.draw });
  task.conversation.add({
    role: "assistant",
    content: reply.ending === "stop" ? reply.text : reply.text.slice(0, 200),
  });
  if (reply.ending !== "stop")
    return { kind: "problem", text: problem(reply.ending === "length" ? "cut_off" : "looped") };

  // Some servers ignore the schema, so the reply may be fenced JSON, a numbered list or plain words.
  const start = reply.text.search(/(?<=^\s*|```\w*\s*)[{[]/m);
  const json = start < 0 ? undefined : jsonAt(reply.text, start);
  const picked = json?.closed ? json.value : undefined;
  if (!json && reply.text.trim()) {
    const isPlan = turn.planning && intentOf(task.request) === "change" && stepsIn(reply.text).length > 0;
    return isPlan ? callOf("plan", { steps: stepsIn(reply.text) }) : { kind: "words", text: reply.text };
  }
  if (Array.isArray(picked)) return callOf("plan", { steps: picked });
  if (!isRecord(picked)) return { kind: "problem", text: problem("not_json", { example: validPick }) };
  if ("steps" in picked) return callOf("plan", picked);
  const called = picked.name ?? picked.action;
  if (typeof called === "string" && isRecord(picked.arguments)) return callOf(called, picked.arguments);

  const { action, ...args } = picked;
  if (typeof action !== "string") return { kind: "problem", text: problem("not_json", { example: validPick }) };
  if (action === "answer") return answer(task);
  if (action === "ask") return { kind: "words", text: String(args.question).replace(/\W*$/, "?") };
  if (action === "done") return { kind: "words", text: "" };
  const step = stepFrom(picked);
  if (step && turn.planning) return callOf("plan", { steps: [picked] });
  if (step && needsCode(step)) return writeCode(task, step, turn);
  const [name = action, own] = action.split(" ");
  return callOf(name, own ? { ...args, action: own } : args);
}

async function answer({ conversation, dialogue, request, level, gathered, looked }: Task): Promise<Move> {
  conversation.tell(
    say(gathered.places.length > 0 || looked ? "answer" : "chat", { task: request, style: level.style }),
  );
  const { text } = await dialogue.ask({ kind: "words", maxTokens: level.replyTokens });
  conversation.add({ role: "assistant", content: text });
  return text.trim()
    ? { kind: "words", text }
    : { kind: "problem", text: problem("not_json", { example: '{"action":"answer"}' }) };
}

const callOf = (name: string, args: Record<string, unknown>): Move => ({ kind: "calls", calls: [{ name, args }] });
