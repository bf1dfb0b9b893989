import picomatch from "picomatch";
import { readDefaults } from "../config/defaults.ts";
import type { Emit, Place } from "../core/event.ts";
import type { TaskResult } from "../core/result.ts";
import type { Action, Tool, ToolResult } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Hook, HookEvent } from "./config.ts";
import { rewriting } from "./rewrite.ts";
import { type HookFailure, runHook } from "./run-hook.ts";

const texts = readDefaults<{ hooks: Record<"refused" | "rewritten", string> }>("extensions").hooks;
const longestCause = 300;

/** Runs the user's hooks around tools and at the end of a task. */
export class Hooks {
  /** Set afresh for each task. */
  list: Hook[] = [];
  private readonly shown = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly emit: Emit,
  ) {}

  noteShown(places: Place[]): void {
    for (const { path } of places) this.shown.add(path);
  }

  around(tool: Tool): Tool {
    return {
      ...tool,
      prepare: async (args) => {
        const action = await tool.prepare(args);
        return {
          ...action,
          objection: (signal) => this.beforeTool(tool.name, args, action, signal),
          run: async (signal) => {
            const result = await action.run(signal);
            this.noteShown(result.places ?? []);
            return result.ok ? this.afterEdit(tool.name, action, result, signal) : result;
          },
        };
      },
    };
  }

  async taskEnd(task: string, { status, verdict, changedFiles, text }: TaskResult, signal: AbortSignal): Promise<void> {
    for (const hook of this.matching("task_end")) {
      const failure = await runHook(hook, { task, status, verdict, changedFiles, text }, this.workspace.root, signal);
      if (failure) this.report(hook, failure);
    }
  }

  /** A guard that gives no answer refuses: the user wanted no call to go unchecked. */
  private async beforeTool(tool: string, args: unknown, action: Action, signal: AbortSignal) {
    const paths = action.effects.flatMap((effect) => {
      if (effect.kind === "write") return [effect.change.from ?? [], effect.change.path].flat();
      return effect.kind === "read" ? [effect.path] : [];
    });
    for (const hook of this.matching("before_tool", tool)) {
      const failure = await runHook(hook, { tool, args, paths }, this.workspace.root, signal);
      if (!failure) continue;
      if (failure.broken) return this.report(hook, failure, "The call was refused.");
      return `${texts.refused} ${failure.output || "It gave no reason."}`;
    }
    return undefined;
  }

  private async afterEdit(tool: string, action: Action, result: ToolResult, signal: AbortSignal): Promise<ToolResult> {
    const runs = action.effects
      .flatMap((effect) => (effect.kind === "write" && effect.change.kind !== "delete" ? [effect.change] : []))
      .flatMap(({ path, kind }) => this.matching("after_edit", path).map((hook) => ({ hook, path, kind })));
    if (runs.length === 0) return result;

    const complaints: string[] = [];
    const rewrite = await rewriting(this.workspace, [...this.shown], async () => {
      const broken = new Set<Hook>();
      for (const { hook, path, kind } of runs) {
        // A rename can reach a hundred files, and a hook that hangs would hang on each.
        if (broken.has(hook)) continue;
        const failure = await runHook(hook, { tool, path, kind }, this.workspace.root, signal);
        if (!failure) continue;
        this.report(hook, failure, `The edit of ${path} stays.`);
        if (failure.broken) broken.add(hook);
        else complaints.push(`${describe(hook, failure)}\n${failure.output}`);
      }
    });
    const rewritten = rewrite.paths.length > 0 ? [`${texts.rewritten} ${rewrite.paths.join(", ")}`] : [];
    return {
      ...result,
      output: [result.output, ...rewritten, ...complaints].join("\n"),
      summary: rewritten.length > 0 ? `${result.summary}, and a hook rewrote it` : result.summary,
      async revert() {
        await rewrite.revert();
        await result.revert?.();
      },
    };
  }

  /** A pattern with no slash is matched against a file's name. */
  private matching(event: HookEvent, subject = ""): Hook[] {
    const fits = (glob: string) =>
      picomatch.isMatch(subject, glob, { dot: true, nocase: true, basename: !glob.includes("/") });
    return this.list.filter((hook) => hook.event === event && (hook.match?.some(fits) ?? true));
  }

  private report(hook: Hook, failure: HookFailure, outcome = ""): string {
    const said = failure.output && ` (${failure.output.replace(/\s+/g, " ").slice(-longestCause)})`;
    const text = `${describe(hook, failure)}${said}. ${outcome}`.trim();
    this.emit({ type: "notice", level: "warning", text });
    return text;
  }
}

const describe = ({ event, command }: Hook, { cause }: HookFailure) => `The ${event} hook \`${command}\` ${cause}`;
