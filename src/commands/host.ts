import type { Command } from "commander";
import type { Assistant, AssistantOptions } from "../core/assistant.ts";
import type { Project } from "../core/project.ts";
import type { Settings } from "../core/settings.ts";
import type { Terminal } from "../core/terminal.ts";

export type LoadAssistant = () => Promise<(options: AssistantOptions) => Assistant>;

/** What a command is given, whether it was typed in a shell or at the prompt. */
export interface Host {
  project: Project;
  terminal: Terminal;
  signal: AbortSignal;
  /** The base URL of the Ollama server. */
  server: string;
  /** Present at the prompt. */
  assistant?: Assistant;
  /** Present at the prompt: the session that it is saving to. */
  sessionId?: string;
  /** Present in a shell: opens the prompt, with these settings for that session. */
  openPrompt?(settings: Partial<Settings>): Promise<void>;
  /** Present in a shell: for a command that is a front end of its own. */
  loadAssistant?: LoadAssistant;
}

/** Adds one command. Its action imports what it needs, so that declaring it costs nothing at start-up. */
export type AddCommand = (program: Command, host: Host) => void;
