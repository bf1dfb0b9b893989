import { createHash } from "node:crypto";
import { version } from "../../package.json";
import type { Message } from "../core/message.ts";
import type { Span } from "./spans.ts";

type Attributes = Record<string, string | number | undefined>;

const kinds = { internal: 1, client: 3 };
const statusError = 2;
const operations: Partial<Record<Span["kind"], string>> = { task: "invoke_agent", model: "chat", tool: "execute_tool" };

/** The body of an OTLP/HTTP request in JSON, under the GenAI conventions. Each task is a trace. */
export function otlpBody(spans: Span[], session: string, { prompts }: { prompts: boolean }): object {
  return {
    resourceSpans: [
      {
        resource: { attributes: encoded({ "service.name": "freeai", "service.version": version }) },
        scopeSpans: [
          { scope: { name: "freeai", version }, spans: spans.map((span) => spanOf(span, session, prompts)) },
        ],
      },
    ],
  };
}

function spanOf(span: Span, session: string, prompts: boolean): object {
  const { taskId, id, parent, kind, name, start, ms, state } = span;
  const operation = operations[kind];
  return {
    traceId: hexOf(taskId, 32),
    spanId: hexOf(`${taskId} ${id}`, 16),
    parentSpanId: parent && hexOf(`${taskId} ${parent}`, 16),
    name: operation ? `${operation} ${kind === "task" ? "freeai" : name}` : name,
    kind: kind === "model" ? kinds.client : kinds.internal,
    startTimeUnixNano: `${start}000000`,
    endTimeUnixNano: `${start + ms}000000`,
    attributes: encoded({
      "gen_ai.operation.name": operation,
      "gen_ai.conversation.id": session,
      "error.type": state === "ok" ? undefined : state,
      ...factsOf(span),
      ...(prompts && textsOf(span)),
    }),
    status: state === "ok" ? undefined : { code: statusError },
  };
}

function factsOf({ kind, name, server, outcome, usage }: Span): Attributes {
  if (kind === "task") return { "gen_ai.agent.name": "freeai", "freeai.status": outcome };
  if (kind === "tool") return { "gen_ai.tool.name": name };
  if (kind !== "model") return {};
  return {
    "gen_ai.provider.name": server,
    "gen_ai.request.model": name,
    "gen_ai.usage.input_tokens": usage?.promptTokens,
    "gen_ai.usage.cache_read.input_tokens": usage && usage.promptTokens - usage.newTokens,
    "gen_ai.usage.output_tokens": usage?.outputTokens,
    "freeai.read_ms": usage?.readMs,
    "freeai.write_ms": usage?.writeMs,
  };
}

/** All that may hold the user's words, paths or code. */
function textsOf({ subject, outcome, messages }: Span): Attributes {
  return {
    "freeai.subject": subject,
    "freeai.outcome": outcome,
    "gen_ai.input.messages": messages?.length
      ? JSON.stringify(messages.map((message) => ({ role: message.role, parts: partsOf(message) })))
      : undefined,
  };
}

function partsOf(message: Message): object[] {
  if (message.role === "tool") return [{ type: "tool_call_response", id: message.callId, response: message.content }];
  const calls = message.role === "assistant" ? (message.calls ?? []) : [];
  return [
    ...(message.content ? [{ type: "text", content: message.content }] : []),
    ...calls.map(({ id, name, args }) => ({ type: "tool_call", id, name, arguments: args })),
  ];
}

function encoded(attributes: Attributes): object[] {
  return Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({
      key,
      value: typeof value === "number" ? { intValue: String(Math.round(value)) } : { stringValue: value },
    }));
}

/** Derived, so that a session that is sent twice has the same ids. */
const hexOf = (text: string, digits: number) => createHash("sha256").update(text).digest("hex").slice(0, digits);
