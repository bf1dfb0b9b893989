import type { OfferedServer } from "./core/assistant.ts";
import { messageOf } from "./core/errors.ts";
import type { Emit, EventBody } from "./core/event.ts";
import type { Project } from "./core/project.ts";
import type { TaskResult } from "./core/result.ts";
import type { Tool } from "./core/tool.ts";
import type { Hooks } from "./hooks/hooks.ts";
import type { Need, Servers } from "./mcp/servers.ts";
import { trustedSources } from "./permissions/trust.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** The user's hooks and MCP servers. The code for either loads only once there is one. */
export class Extensions {
  private hooks?: Hooks;
  private servers?: Servers;
  private serverTools: Tool[] = [];
  private readonly warned = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly workspace: Workspace,
    private readonly emit: Emit,
    private readonly offered: OfferedServer[] = [],
  ) {}

  /** Reads the settings afresh, so that a change at the prompt or in an editor holds from the next task. */
  async beforeTask(need: Need): Promise<void> {
    const { project, workspace, emit, offered, warn } = this;
    const sources = trustedSources(project, warn);
    if (this.hooks || sources.some(({ settings }) => settings.hooks)) {
      const [{ Hooks }, { hooksIn }] = await Promise.all([import("./hooks/hooks.ts"), import("./hooks/config.ts")]);
      this.hooks ??= new Hooks(workspace, emit);
      this.hooks.list = hooksIn(sources, warn);
    }
    if (this.servers || offered.length > 0 || sources.some(({ settings }) => settings.mcp_servers)) {
      const [{ Servers }, { serversIn, withOffered }] = await Promise.all([
        import("./mcp/servers.ts"),
        import("./mcp/config.ts"),
      ]);
      this.servers ??= new Servers(project, workspace, emit);
      const servers = withOffered(serversIn(sources, project, warn), offered, project, warn);
      this.serverTools = await this.servers.toolsFor(servers, need);
    }
  }

  /** freeai's own tools and the servers' that fit the task, each with the hooks around it. */
  extend(tools: Tool[]): Tool[] {
    return [...tools, ...this.serverTools].map((tool) => this.hooks?.around(tool) ?? tool);
  }

  observe(event: EventBody): void {
    if (event.type === "gathered") this.hooks?.noteShown(event.places);
  }

  /** Whoever interrupted a task needs no word of its end, and must not be kept waiting. */
  async afterTask(task: string, result: TaskResult, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    await this.hooks?.taskEnd(task, result, signal).catch((error: unknown) => {
      if (!signal.aborted) this.warn(`A task_end hook could not run: ${messageOf(error)}`);
    });
  }

  async close(): Promise<void> {
    await this.servers?.close();
  }

  private readonly warn = (text: string) => {
    if (!this.warned.has(text)) this.emit({ type: "notice", level: "warning", text });
    this.warned.add(text);
  };
}
