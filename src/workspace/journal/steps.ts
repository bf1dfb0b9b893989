import { type FileState, sameState } from "../contents.ts";

/** A file going from one version to another, with no change by anybody else between. */
export interface Step {
  path: string;
  before: FileState | null;
  after: FileState | null;
  /** Where a moved file came from. */
  from?: string;
  /** Seen to happen while a command ran. */
  command?: boolean;
}

/** Joins each new step to the one that it continues, and drops those that come to nothing. */
export function withSteps(steps: Step[], added: Step[]): Step[] {
  const byPath = stepsByPath(steps);
  for (const step of added) {
    const chain = byPath.get(step.path) ?? [];
    const last = chain.at(-1);
    const earlier = last && sameState(last.after, step.before) ? chain.pop() : undefined;
    const joined = earlier ? { ...earlier, ...step, before: earlier.before } : step;
    const origin = step.from && (byPath.get(step.from)?.[0]?.from ?? step.from);
    if (!sameState(joined.before, joined.after)) chain.push(origin ? { ...joined, from: origin } : joined);
    byPath.set(step.path, chain);
  }
  return [...byPath.values()].flat();
}

/** A path has several steps only if somebody else changed the file in the middle of the task. */
export function stepsByPath(steps: Step[]): Map<string, Step[]> {
  const byPath = new Map<string, Step[]>();
  for (const step of steps) byPath.set(step.path, [...(byPath.get(step.path) ?? []), step]);
  return byPath;
}
