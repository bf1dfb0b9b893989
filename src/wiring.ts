import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { ModelAgent } from "./agent/agent.ts";
import { budgetFor } from "./context/budget.ts";
import { Outputs } from "./context/headroom.ts";
import { requireVision } from "./context/images.ts";
import { type Rules, readRules } from "./context/rules.ts";
import type { PastTask, TaskOptions } from "./core/agent.ts";
import type { Assistant, AssistantOptions } from "./core/assistant.ts";
import { messageOf, UsageError } from "./core/errors.ts";
import type { EventBody } from "./core/event.ts";
import { type Model, noUsage } from "./core/model.ts";
import type { TaskResult } from "./core/result.ts";
import type { Settings } from "./core/settings.ts";
import { Extensions } from "./extensions.ts";
import { ProjectFinder } from "./index/project-finder.ts";
import { openModel } from "./models/open-model.ts";
import { activeServer } from "./models/servers.ts";
import { watchChats } from "./models/watch-chats.ts";
import { Gate } from "./permissions/gate.ts";
import { Shell } from "./shell/shell.ts";
import { skillFolders } from "./skills/folders.ts";
import { Toolbox } from "./tools/toolbox.ts";
import { Workspace } from "./workspace/workspace.ts";

export const createAssistant = (options: AssistantOptions): Assistant => new LocalAssistant(options);

/** A change to one of these needs the model opened again. */
const modelSettings = [
  ...(["active_model", "context", "temperature", "tool_calling"] as const),
  ...(["active_server", "servers", "fallback_servers", "offline"] as const),
];
const sameModel = (a: Settings, b: Settings) => modelSettings.every((key) => isDeepStrictEqual(a[key], b[key]));

/** The one place where the parts are chosen and joined. It loads only when a task may follow. */
class LocalAssistant implements Assistant {
  settings: Settings;
  private past: PastTask[];
  private taskId = "";
  private opened?: { model: Model; agent: ModelAgent };
  private rules?: Rules;
  private readonly outputs = new Outputs();
  private readonly workspace: Workspace;
  private readonly shell: Shell;
  private readonly finder: ProjectFinder;
  private readonly toolbox: Toolbox;
  private readonly gate: Gate;
  private readonly extensions: Extensions;

  constructor(private readonly options: AssistantOptions) {
    const { project, server, approver, yes, allow } = options;
    this.settings = options.settings;
    this.past = [...options.past];
    const notify = (text: string) => this.emit({ type: "notice", level: "info", text });
    const workspace = new Workspace(project, { forbids: this.forbids });
    this.workspace = workspace;
    this.extensions = new Extensions(project, workspace, this.emit, options.mcpServers);
    this.shell = new Shell(project, { sandbox: this.settings.sandbox, notify });
    this.finder = new ProjectFinder({
      ...{ project, workspace, server, notify },
      settings: () => this.settings,
      confirm: async (question, signal) => (yes ? undefined : approver.confirm(question, signal)),
    });
    const { finder, shell, outputs } = this;
    this.toolbox = new Toolbox({ project, workspace, finder, shell, outputs, notify });
    this.gate = new Gate({
      ...{ project, approver, yes, allow },
      emit: this.emit,
      approveEachDiff: () => this.settings.approve_each_diff,
      offline: () => this.settings.offline,
      readOnly: () => this.settings.read_only === true,
      sandboxed: () => this.shell.sandboxed(),
      readable: skillFolders(project),
    });
  }

  get jobs() {
    return this.shell.jobs;
  }

  async warm(signal: AbortSignal): Promise<void> {
    await this.open(signal)
      .then(({ agent }) => agent.warm(signal))
      .catch(() => {});
  }

  async run(task: string, options: TaskOptions, signal: AbortSignal): Promise<TaskResult> {
    if (!task.trim()) throw new UsageError("The task is empty. Say what to do.");
    this.taskId = randomUUID();
    const result = await this.attempt(task, options, signal).catch((error: unknown): TaskResult => {
      if (!signal.aborted) throw error;
      return {
        status: "interrupted",
        verdict: "not-checked",
        evidence: "nothing",
        changedFiles: [],
        text: "Interrupted.",
        usage: noUsage,
      };
    });
    this.past = [...this.past.slice(-5), { task, result }];
    await this.extensions.afterTask(task, result, signal);
    this.emit({ type: "result", ...result });
    return result;
  }

  change(changes: Partial<Settings>): void {
    const settings = { ...this.settings, ...changes };
    if (!sameModel(settings, this.settings)) this.opened = undefined;
    this.settings = settings;
  }

  forget(): void {
    this.past = [];
    this.opened = undefined;
  }

  output(id: string): string | undefined {
    return this.outputs.get(id);
  }

  async close(): Promise<void> {
    await Promise.all([this.shell.close(), this.finder.close(), this.extensions.close()]);
  }

  private readonly forbids = (path: string) => this.rules?.forbids(path);

  private readonly emit = (event: EventBody) => {
    this.extensions.observe(event);
    this.options.listener({ ...event, taskId: this.taskId, time: Date.now() });
  };

  private async attempt(task: string, options: TaskOptions, signal: AbortSignal): Promise<TaskResult> {
    const { model, agent } = await this.open(signal);
    this.emit({ type: "task", task, model: model.name, window: model.traits.window });
    for (const text of this.rules?.notices ?? []) this.emit({ type: "notice", level: "warning", text });
    this.workspace.beginTask(this.taskId, task);
    try {
      await this.finder.beforeTask(signal);
      await this.extensions.beforeTask({ request: task, traits: model.traits, settings: this.settings, signal });
      const run = () => agent.run(task, options, signal);
      return await (options.verbose ? watchChats(this.emit, run) : run());
    } finally {
      // The journal is whole without its closing, which only tidies it. The report must not be lost for that.
      await this.workspace
        .endTask()
        .catch((error) => this.emit({ type: "notice", level: "warning", text: messageOf(error) }));
      this.finder.afterTask();
    }
  }

  /** Also reads the project's rules afresh, since their budget is the model's. */
  private async open(signal: AbortSignal): Promise<{ model: Model; agent: ModelAgent }> {
    const { project, server, approver, yes } = this.options;
    const { workspace, finder, shell, gate, outputs, emit, forbids, settings } = this;
    const model =
      this.opened?.model ??
      (await openModel(server, settings, signal, (text) => emit({ type: "notice", level: "warning", text })));
    if (!sameModel(settings, this.settings)) return this.open(signal);
    const rules = readRules(project, budgetFor(model.traits).rules);
    this.rules = rules;
    this.opened ??= {
      model,
      agent: new ModelAgent(
        { project, model, workspace, finder, shell, gate, outputs, approver, yes, emit, forbids },
        {
          settings: () => this.settings,
          rules: () => this.rules ?? rules,
          past: () => this.past,
          toolsFor: async (request) =>
            this.extensions.extend(this.toolbox.toolsFor(request, model.traits, this.settings)),
          requireVision: async (signal) => {
            // Its advice comes from the active server, which a fallback may be standing in for.
            if (!model.traits.vision) activeServer(server, this.settings);
            await requireVision(model, server, signal, this.settings);
          },
        },
      ),
    };
    return this.opened;
  }
}
