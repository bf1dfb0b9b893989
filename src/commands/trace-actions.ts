import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../core/errors.ts";
import { lastSessionId } from "../sessions/history.ts";
import { findSession } from "../sessions/store.ts";
import { collectorAt, post } from "../trace/collector.ts";
import { otlpBody } from "../trace/otlp.ts";
import { SessionTrace } from "../trace/session-trace.ts";
import type { Span } from "../trace/spans.ts";
import { legend, spanLine, waterfall } from "../trace/waterfall.ts";
import { jsonLine } from "../ui/json-line.ts";
import { currentSettings } from "./current-settings.ts";
import type { Host } from "./host.ts";
import type { TraceFlags } from "./trace.ts";

const pollMs = 200;
/** While following, a call that has run this long is announced, so that one which hangs can be seen. */
const announceAfterMs = 5000;
/** With their prompts, this many stay well under the size that collectors accept. */
const spansPerPost = 20;

export async function showTrace(host: Host, start: string | undefined, flags: TraceFlags): Promise<void> {
  const { project, terminal, signal } = host;
  const { json, slow = "0", otlp, prompts = false } = flags;
  if (!/^\d{1,9}$/.test(slow)) throw new UsageError(`--slow must be a whole number of milliseconds, not "${slow}".`);
  if (prompts && otlp === undefined) throw new UsageError("--prompts goes with --otlp. See also: freeai run --verbose");
  const offline = Boolean(flags.offline || currentSettings(host).offline);
  const collector = otlp === undefined ? undefined : collectorAt(otlp, { offline });
  const named = start === undefined ? undefined : findSession(project, start);
  // How long an open span took is not known.
  const isSlow = ({ state, ms }: Span) => state === "open" || ms >= Number(slow);

  async function handOver(spans: Span[], session: string): Promise<void> {
    if (json) for (const { messages, ...span } of spans) terminal.print(jsonLine({ session, ...span }));
    for (let at = 0; collector && at < spans.length; at += spansPerPost) {
      await post(collector, otlpBody(spans.slice(at, at + spansPerPost), session, { prompts }), signal);
    }
  }

  if (flags.follow) {
    terminal.note(`Following ${named ? `session ${named}` : "this project's latest session"}. Ctrl+C stops.`);
    return follow(host, named, async (ended, session) => {
      const spans = ended.filter(isSlow);
      if (!json) for (const span of spans) terminal.print(spanLine(span));
      await handOver(spans, session);
    });
  }
  const id = named ?? host.sessionId ?? lastSessionId(project);
  const all = id === undefined ? [] : new SessionTrace(project, id).read();
  if (id === undefined || all.length === 0) throw new UsageError("There is nothing to trace yet. Run a task first.");
  const spans = all.filter(isSlow);
  await handOver(spans, id);
  if (collector) terminal.note(`Sent ${spans.length} spans of session ${id} to ${collector.origin}.`);
  else if (spans.length === 0) terminal.note(`Nothing in session ${id} took ${slow} ms.`);
  else if (!json) terminal.print([`Session ${id}`, ...waterfalls(spans, terminal.columns), legend].join("\n\n"));
}

function waterfalls(spans: Span[], columns: number): string[] {
  const byTask = new Map<string, Span[]>();
  for (const span of spans) {
    if (span.kind === "task") byTask.set(span.taskId, []);
    byTask.get(span.taskId)?.push(span);
  }
  return [...byTask.values()].flatMap(([task, ...inner]) => (task ? [waterfall(task, inner, columns)] : []));
}

/** Hands on each span once, as it ends. With no session named, it moves on to each new one. */
async function follow(
  { project, terminal, signal }: Host,
  named: string | undefined,
  onEnded: (spans: Span[], session: string) => Promise<void>,
): Promise<void> {
  const traces = new Map<string, SessionTrace>();
  const [handed, announced] = [new Set<Span>(), new Set<Span>()];
  while (!signal.aborted) {
    const latest = named ?? lastSessionId(project);
    if (latest && !traces.has(latest)) traces.set(latest, new SessionTrace(project, latest));
    for (const trace of traces.values()) {
      const spans = trace.read().filter((span) => !handed.has(span));
      const ended = spans.filter(({ state }) => state !== "open");
      for (const span of ended) handed.add(span);
      await onEnded(ended, trace.id);
      const running = spans.findLast(({ state }) => state === "open");
      if (!running || announced.has(running) || Date.now() - running.start < announceAfterMs) continue;
      announced.add(running);
      terminal.note(spanLine({ ...running, ms: Date.now() - running.start }, "has not returned"));
    }
    await sleep(pollMs, undefined, { signal }).catch(() => {});
  }
}
