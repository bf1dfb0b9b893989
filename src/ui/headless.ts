import type { Host, LoadAssistant } from "../commands/host.ts";
import { readSettings } from "../config/settings.ts";
import type { TaskOptions } from "../core/agent.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import type { AgentEvent } from "../core/event.ts";
import { noUsage } from "../core/model.ts";
import { printable } from "../core/printable.ts";
import { exitCodes, type TaskResult } from "../core/result.ts";
import type { Settings } from "../core/settings.ts";
import { openSession } from "../sessions/session.ts";
import { Interrupts } from "./interrupts.ts";
import { jsonLine } from "./json-line.ts";
import { columnsOf, writeLine } from "./paint.ts";
import { pipedAttachment, pipedText } from "./piped-text.ts";
import type { TaskView } from "./task-view.ts";
import { canAsk } from "./terminal.ts";

export interface RunRequest {
  /** Read from standard input when absent. */
  task?: string;
  /** Standard input goes with the task, as data. */
  addsInput: boolean;
  options: TaskOptions;
  settings: Partial<Settings>;
  session: "new" | "last" | { id: string };
  yes: boolean;
  allow: string[];
  json: boolean;
}

/** Runs one task and returns the exit code. */
export async function runOnce(request: RunRequest, host: Host, loadAssistant: LoadAssistant): Promise<number> {
  const { project, server, terminal } = host;
  const task = (request.task ?? (await pipedText(host.signal))).trim();
  if (!task) throw new UsageError('There is no task. Give one: freeai run "fix the failing test"');
  const attachments = request.addsInput ? [await pipedAttachment(host.signal)] : undefined;
  const options = { ...request.options, attachments };
  const settings = { ...readSettings(project.home), ...request.settings };
  const session = openSession(project, request.session, (text) => terminal.note(text));
  const interrupts = new Interrupts(host.signal);
  const [createAssistant, view] = await Promise.all([loadAssistant(), viewFor(request.json, interrupts)]);
  const listener = (event: AgentEvent) => {
    session.record(event);
    view.show(event);
  };
  const { yes, allow } = request;
  const { past } = session;
  const approver = session.timed(view.approver);
  const assistant = createAssistant({ project, server, settings, approver, listener, yes, allow, past });
  try {
    return await interrupts.during(async (signal) => {
      const result = await view.watch(assistant.run(task, options, signal), signal).finally(view.close);
      if (!request.json) await printResult(result);
      return exitCodes[signal.aborted ? "interrupted" : result.status];
    });
  } finally {
    await assistant.close();
  }
}

/** Ends the events of a task that could not start, so that a reader always finds a result on the last line. */
export function printJsonFailure(error: unknown): void {
  printJson({
    type: "result",
    status: "failed",
    verdict: "failed",
    evidence: "nothing",
    changedFiles: [],
    text: messageOf(error),
    usage: noUsage,
    taskId: "",
    time: Date.now(),
  });
}

function printJson(event: AgentEvent): void {
  process.stdout.write(`${jsonLine(event)}\n`);
}

async function viewFor(json: boolean, interrupts: Interrupts): Promise<TaskView & { close?(): void }> {
  const { nobody, plainView } = await import("./plain-view.ts");
  if (json) return { approver: nobody, show: printJson, watch: (running) => running };
  if (!canAsk()) return plainView();
  const [{ Screen }, { liveView }] = await Promise.all([import("./screen.ts"), import("./live-view.ts")]);
  const screen = new Screen(process.stderr, interrupts);
  return {
    ...(await liveView(screen, "run")),
    close() {
      screen.print("");
      screen.leave();
    },
  };
}

async function printResult({ text }: TaskResult): Promise<void> {
  const print = (lines: string) => writeLine(process.stdout, lines);
  if (!process.stdout.isTTY) return print(printable(text));
  const { MarkdownStream } = await import("./markdown.ts");
  const markdown = new MarkdownStream({ columns: columnsOf(process.stdout), print });
  markdown.push(text);
  markdown.end();
}
