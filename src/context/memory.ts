import type { Project } from "../core/project.ts";
import { estimateTokens } from "../core/tokens.ts";
import { rank } from "../ranking/rank.ts";
import { factsOf } from "./memory-store.ts";

const maxRecalledTokens = 200;

/** The saved facts that share a word with the task, best first. */
export function recall(task: string, project: Project): string[] {
  const texts = [...new Set(factsOf(project).map(({ text }) => text))];
  const recalled: string[] = [];
  for (const { item } of rank(task, texts, (text) => ({ name: "", text })).slice(0, 5)) {
    if (recalled.length === 0 || estimateTokens([...recalled, item].join("\n")) <= maxRecalledTokens) {
      recalled.push(item);
    }
  }
  return recalled;
}
