import type { Budget } from "../context/budget.ts";
import { recall } from "../context/memory.ts";
import { say } from "../context/prompts.ts";
import type { PastTask } from "../core/agent.ts";
import type { Emit } from "../core/event.ts";
import type { Project } from "../core/project.ts";
import { skillsFor } from "../skills/choose.ts";

const recapTasks = 3;
const recapLength = 400;

/** What is cheap to read again of earlier tasks. */
export function recapOf(past: readonly PastTask[]): string[] {
  const short = (text: string) => (text.length > recapLength ? `${text.slice(0, recapLength)}…` : text);
  return past.slice(-recapTasks).map(({ task, result }) => {
    const text =
      result.status === "answered" ? result.text : `Files changed: ${result.changedFiles.join(", ") || "none"}`;
    return say("recap", { status: result.status, task: short(task), text: short(text) });
  });
}

/** The skills and remembered facts that fit a request. One that fits none pays nothing. */
export async function notesFor(request: string, project: Project, budget: Budget, emit: Emit): Promise<string[]> {
  const { skills, notices } = await skillsFor(request, project, budget.skills);
  for (const text of notices) emit({ type: "notice", level: "warning", text });
  if (skills.length > 0)
    emit({ type: "notice", level: "info", text: `Skills: ${skills.map(({ name }) => name).join(", ")}` });
  const facts = recall(request, project).map((fact) => `- ${fact}`);
  return [
    ...skills.map(({ name, folder, text }) => say("skill", { name, folder, text })),
    ...(facts.length > 0 ? [say("memory", { facts: facts.join("\n") })] : []),
  ];
}
