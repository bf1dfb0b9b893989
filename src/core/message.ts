export interface ToolCall {
  name: string;
  args: Record<string, unknown>;
  /** Set by servers that pair a result with its call. */
  id?: string;
}

export type Message =
  | { role: "system"; content: string }
  | { role: "user"; content: string /** Base64. */; images?: string[] }
  | { role: "assistant"; content: string; thinking?: string; calls?: ToolCall[] }
  | { role: "tool"; content: string; name: string; callId?: string };
