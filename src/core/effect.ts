import type { FileChange } from "./change.ts";

/** What a tool is about to do, declared before it does it. Paths are as in `TextFile`, with links resolved. */
export type Effect =
  | { kind: "read"; path: string }
  | { kind: "write"; change: FileChange }
  | { kind: "shell"; command: string; cwd: string }
  /** Lets a command out to the network, or with `unconfined` out of the sandbox altogether. */
  | { kind: "network"; command: string; unconfined?: boolean }
  /** Changes the repository. With a `concern`, the user must be asked about that. */
  | { kind: "git"; action: string; concern?: string }
  | { kind: "push"; remote: string; branch: string }
  /** A search query or an address. */
  | { kind: "web"; target: string }
  /** A call to an MCP server's tool. `readOnly` is the server's own word; a `remote` one is not on this machine. */
  | { kind: "mcp"; server: string; tool: string; args: Record<string, unknown>; readOnly: boolean; remote: boolean }
  | { kind: "remember"; fact: string };
