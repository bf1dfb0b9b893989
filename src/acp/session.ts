import type { ContentBlock, McpServer, PromptResponse, SessionModeState } from "@agentclientprotocol/sdk";
import { fenced } from "../code/fence.ts";
import type { Host } from "../commands/host.ts";
import { commandIn, subcommand } from "../commands/match.ts";
import { buildProgram, runCommand } from "../commands/program.ts";
import type { TaskFlags } from "../commands/task-flags.ts";
import type { TaskOptions } from "../core/agent.ts";
import type { Approver } from "../core/approver.ts";
import type { Assistant, AssistantOptions, OfferedServer } from "../core/assistant.ts";
import { UsageError } from "../core/errors.ts";
import type { Settings } from "../core/settings.ts";
import { openSession, type Session, type WhichSession } from "../sessions/session.ts";
import { savedTasks } from "../sessions/store.ts";
import { RequestView } from "../ui/request-view.ts";
import { editorApprover } from "./approver.ts";
import type { Editor } from "./editor.ts";
import { taskFrom } from "./prompt.ts";
import { Updates } from "./updates.ts";

interface Options {
  host: Host;
  which: WhichSession;
  settings: Settings;
  flags: TaskFlags;
  /** Those that the editor offered. */
  mcpServers: McpServer[];
  editorFor(sessionId: string): Editor;
  createAssistant(options: AssistantOptions): Assistant;
}

const planMode = { id: "plan", name: "Plan and edit", description: "Changes files once you approve a plan" };
const readOnlyMode = { id: "read-only", name: "Read-only", description: "Refuses every write" };
/** The prompt's commands that are of use in a chat panel. */
const commands = ["undo", "redo", "review", "trace"];
const finish = { name: "finish", description: "go on with a plan that was interrupted" };
const chatColumns = 100;

/** One of an editor's conversations: an assistant, its session log, and at most one running prompt. */
export class EditorSession {
  readonly id: string;
  private readonly log: Session;
  private readonly editor: Editor;
  private readonly updates: Updates;
  private readonly approver: Approver;
  private readonly assistant: Assistant;
  private readonly closing = new AbortController();
  private turn?: { stop: AbortController; ended: Promise<unknown> };

  constructor(private readonly options: Options) {
    const { host, settings, flags } = options;
    this.log = openSession(host.project, options.which, (text) => this.editor.say(`${text}\n\n`));
    this.id = this.log.id;
    this.editor = options.editorFor(this.id);
    this.updates = new Updates(this.editor);
    this.approver = editorApprover(this.editor, this.updates);
    const requests = new RequestView();
    this.assistant = options.createAssistant({
      ...{ project: host.project, server: host.server, settings, yes: flags.yes ?? false, allow: flags.allow ?? [] },
      approver: this.log.timed(this.approver),
      past: this.log.past,
      mcpServers: options.mcpServers.flatMap(programOf),
      listener: (event) => {
        this.log.record(event);
        this.updates.show(event);
        if (event.type === "request" || event.type === "sent") host.terminal.note(requests.render(event));
      },
    });
    // The editor knows of the session only once it has had the response.
    setImmediate(() => this.greet());
  }

  /** `--read-only` is the word of whoever set the editor up, so no click lifts it. */
  get modes(): SessionModeState {
    return {
      currentModeId: (this.assistant.settings.read_only ? readOnlyMode : planMode).id,
      availableModes: this.options.flags.readOnly ? [readOnlyMode] : [planMode, readOnlyMode],
    };
  }

  setMode(id: string): void {
    const ids = this.modes.availableModes.map((mode) => mode.id);
    if (!ids.includes(id)) throw new UsageError(`The mode must be ${ids.join(" or ")}, not "${id}".`);
    this.assistant.change({ read_only: id === readOnlyMode.id });
  }

  /** Shows the saved conversation again. */
  replay(): void {
    const updates = new Updates(this.editor);
    for (const { task, events } of [...savedTasks(this.options.host.project, this.id)].reverse()) {
      this.editor.say(task, "user_message");
      for (const event of events) if (event.type !== "model-finished") updates.show(event);
      updates.endTask();
    }
  }

  async prompt(blocks: ContentBlock[], withdrawn: AbortSignal): Promise<PromptResponse> {
    if (this.turn) throw new UsageError("A task is still running in this session. Wait for it, or cancel it.");
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, withdrawn]);
    // The protocol wants a cancelled turn reported as that, whatever was thrown on the way.
    const ended = this.obey(blocks, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    this.turn = { stop, ended };
    try {
      await ended;
      return { stopReason: signal.aborted ? "cancelled" : "end_turn" };
    } finally {
      this.updates.endTask();
      this.turn = undefined;
    }
  }

  cancel(): void {
    this.turn?.stop.abort();
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.cancel();
    await this.turn?.ended.catch(() => {});
    await this.assistant.close();
  }

  private greet(): void {
    const { host, mcpServers } = this.options;
    const unstarted = mcpServers.filter((server) => programOf(server).length === 0).map(({ name }) => name);
    const program = buildProgram(host);
    const offered = commands.map((name) => ({ name, description: subcommand(program, name)?.description() ?? "" }));
    this.editor.send({ sessionUpdate: "available_commands_update", availableCommands: [...offered, finish] });
    if (unstarted.length > 0) {
      this.editor.say(
        `Of the editor's MCP servers, only programs are used. Add ${unstarted.join(", ")} with: freeai mcp add\n\n`,
      );
    }
    void this.assistant.warm(this.closing.signal);
  }

  private async obey(blocks: ContentBlock[], signal: AbortSignal): Promise<unknown> {
    const { host, flags } = this.options;
    const run = (task: string, options: TaskOptions) =>
      this.assistant.run(task, { ...options, verbose: flags.verbose }, signal);
    const { task, attachments } = await taskFrom(blocks, host.project);
    const args = task.startsWith("/") ? commandIn(task, buildProgram(host)) : undefined;
    if (args && commands.includes(args[0] ?? "")) return runCommand(args, this.chatHost(signal));
    if (task !== `/${finish.name}`) return run(task, { attachments });
    const { unfinished } = openSession(host.project, { open: this.id });
    if (!unfinished) return this.editor.say("The last task left no plan unfinished.");
    return run(unfinished.task, { steps: unfinished.steps });
  }

  /** A command prints into the chat. */
  private chatHost(signal: AbortSignal): Host {
    const { host } = this.options;
    return {
      ...{ ...host, signal, assistant: this.assistant, sessionId: this.id },
      terminal: {
        columns: chatColumns,
        print: (text) => this.editor.say(`${fenced(text)}\n\n`),
        note: (text) => this.editor.say(`${text}\n\n`),
        confirm: (question) => this.approver.confirm(question, signal),
        choose: async () => undefined,
        progress: () => ({ update() {}, stop() {} }),
      },
    };
  }
}

/** The protocol has every agent take a program. Any other kind is for agents that ask for it. */
function programOf(server: McpServer): OfferedServer[] {
  if (!("command" in server)) return [];
  const { name, command, args, env } = server;
  return [{ name, command, args, env: Object.fromEntries(env.map((variable) => [variable.name, variable.value])) }];
}
