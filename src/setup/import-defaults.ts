import { readDefaults } from "../config/defaults.ts";

export type ChatFormat = { name: string; marks: string[]; unless?: string } & (
  | { renderer: string }
  | { system: string; user: string; assistant: string; end: string }
);

export const importDefaults = readDefaults<{
  preferred: string[];
  fine_below_gb: number;
  tokenizer_labels: Record<string, string>;
  trial: Record<"system" | "question" | "answer" | "text" | "near" | "far", string>;
  format: ChatFormat[];
}>("model-import");
