import { type Fact, factsOf, memoryFile, replaceFact, type Scope, saveFact } from "../context/memory-store.ts";
import { UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import type { Host } from "./host.ts";

const reach = { project: "this project", global: "every project" };

export async function remember({ project, terminal }: Host, text: string, scope: Scope): Promise<void> {
  await saveFact(project, { text, scope });
  terminal.print(`Remembered for ${reach[scope]}.`);
}

export function listFacts({ project, terminal }: Host): void {
  const facts = factsOf(project);
  const lines = facts.flatMap(({ text, scope }, index) => [
    ...(facts[index - 1]?.scope === scope ? [] : [`For ${reach[scope]} (${memoryFile(project, scope)}):`]),
    `  ${index + 1}. ${text}`,
  ]);
  terminal.print(printable(lines.join("\n")) || "Nothing is remembered. Add a fact: freeai remember TEXT");
}

export async function editFact({ project, terminal }: Host, which: string, text: string): Promise<void> {
  const fact = pick(factsOf(project), which);
  await replaceFact(project, fact, text);
  terminal.print(printable(`Was: ${fact.text}\nNow: ${text}`));
}

export async function forgetFact({ project, terminal }: Host, which: string): Promise<void> {
  const fact = pick(factsOf(project), which);
  await replaceFact(project, fact);
  terminal.print(printable(`Forgot: ${fact.text}`));
}

function pick(facts: Fact[], which: string): Fact {
  const [fact, ...others] = facts.filter(({ text }, index) =>
    /^\d*$/.test(which.trim()) ? index + 1 === Number(which) : text.toLowerCase().includes(which.toLowerCase()),
  );
  if (fact && others.length === 0) return fact;
  const problem = fact ? `${others.length + 1} facts match` : "No fact matches";
  throw new UsageError(`${problem} "${printable(which)}". Give a number from: freeai memory`);
}
