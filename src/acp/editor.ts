import { resolve } from "node:path";
import type {
  AgentContext,
  PermissionOption,
  SessionUpdate,
  ToolCall,
  ToolCallContent,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import type { FileChange } from "../core/change.ts";
import { printable } from "../core/printable.ts";
import type { Project } from "../core/project.ts";

export const textContent = (text: string): ToolCallContent => ({
  type: "content",
  content: { type: "text", text: printable(text) },
});

/** One conversation's view of the editor. */
export class Editor {
  constructor(
    private readonly client: AgentContext,
    private readonly sessionId: string,
    private readonly project: Project,
  ) {}

  /** The library keeps messages in order. One fails only when the editor has gone, which ends the task anyway. */
  send(update: SessionUpdate): void {
    this.client.notify("session/update", { sessionId: this.sessionId, update }).catch(() => {});
  }

  say(text: string, who: "user_message" | "agent_message" | "agent_thought" = "agent_message"): void {
    this.send({ sessionUpdate: `${who}_chunk`, content: { type: "text", text: printable(text) } });
  }

  /** Gives the id of the new card. */
  startCall(call: Omit<ToolCall, "toolCallId">): string {
    const toolCallId = crypto.randomUUID();
    this.send({ sessionUpdate: "tool_call", toolCallId, status: "in_progress", ...call, title: printable(call.title) });
    return toolCallId;
  }

  updateCall(update: ToolCallUpdate): void {
    this.send({ sessionUpdate: "tool_call_update", ...update });
  }

  /** The id of the option that the user picked. Undefined if the turn was cancelled, or the editor could not ask. */
  async choose(
    toolCall: ToolCallUpdate,
    options: PermissionOption[],
    signal: AbortSignal,
  ): Promise<string | undefined> {
    if (signal.aborted) return undefined;
    const answer = this.client.request("session/request_permission", { sessionId: this.sessionId, toolCall, options });
    return new Promise((settle) => {
      const giveUp = () => settle(undefined);
      signal.addEventListener("abort", giveUp);
      answer
        .then(({ outcome }) => settle(outcome.outcome === "selected" ? outcome.optionId : undefined))
        .catch(giveUp)
        .finally(() => signal.removeEventListener("abort", giveUp));
    });
  }

  /** The protocol takes only absolute paths. */
  pathOf(path: string): string {
    return resolve(this.project.root, path);
  }

  diffOf({ path, kind, before, after }: FileChange): ToolCallContent {
    return { type: "diff", path: this.pathOf(path), oldText: kind === "create" ? null : before, newText: after };
  }
}
