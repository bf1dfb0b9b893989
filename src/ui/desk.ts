import type { Terminal } from "../core/terminal.ts";
import type { TaskView } from "./task-view.ts";

/** Where the user sits: at a terminal, or at the far end of a pipe. */
export interface Desk {
  /** Someone is there to see a mistake and put it right. */
  readonly attended: boolean;
  /** In milliseconds, leaving out every wait for the user. */
  clock(): number;
  /** The next task or command, or undefined when there are no more. */
  read(): Promise<string | undefined>;
  terminal(signal: AbortSignal): Terminal;
  taskView(): Promise<TaskView>;
  /** Runs a command of the user's own, in their shell, and gives its exit code. */
  runInShell(command: string): Promise<number>;
  close(): void;
}
