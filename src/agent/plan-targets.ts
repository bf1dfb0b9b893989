import { findDefinition } from "../code/definitions.ts";
import { isTestFile } from "../code/language.ts";
import { isSecretPath } from "../code/secrets.ts";
import { unlessRefused } from "../core/errors.ts";
import type { Step } from "../core/plan.ts";
import { destinationOf } from "../tools/move.ts";
import type { Task } from "./context.ts";
import { prepare } from "./execute.ts";

/** Ties a step to real files and definitions, and mends its kind where the model chose a near miss. */
export async function resolveStep(task: Task, step: Step): Promise<Step> {
  if (!("path" in step)) return step;
  const { workspace } = task;
  if (step.action === "write") {
    const path = workspace.resolve(step.path);
    return workspace.exists(path) ? { action: "edit", path, what: step.what } : { ...step, path };
  }
  if (step.action === "add" && !(await unlessRefused(workspace.locate(step.path)))) {
    return { action: "write", path: workspace.resolve(step.path), what: step.what };
  }
  const takesEntry = (step.action === "move" || step.action === "delete") && !step.symbol;
  const path = await (takesEntry ? workspace.locateEntry(step.path) : workspace.locate(step.path));
  if (step.action === "move")
    return { ...step, path, to: step.symbol ? workspace.resolve(step.to) : destinationOf(path, step.to, workspace) };
  if (!step.symbol || isSecretPath(path)) return { ...step, path };
  const symbol = step.action === "add" && task.model.traits.small ? asTestName(step.symbol, path) : step.symbol;

  const finding = findDefinition(await workspace.read(path), symbol);
  if (step.action === "delete" || step.action === "rename") return { ...step, path, symbol: (await finding).symbol };
  const definition = await unlessRefused(finding);
  // To add to what exists is to edit it, unless the model only stumbled on a name that is taken.
  const isMeant =
    step.action === "edit" ||
    !task.model.traits.small ||
    task.request.toLowerCase().includes(definition?.name.toLowerCase() ?? "");
  if (definition)
    return isMeant
      ? { ...step, action: "edit", path, symbol: definition.symbol }
      : { ...step, path, symbol: undefined };
  return step.action === "add"
    ? { ...step, path, symbol }
    : { action: "edit", path, what: `${step.symbol} ${step.what}`.trim() };
}

/** A small model names a test after what it tests, and then writes that thing again. */
function asTestName(symbol: string, path: string): string {
  if (!isTestFile(path) || /(^|\.)test/i.test(symbol)) return symbol;
  const name = symbol.replace(/^.*\./, "");
  return path.endsWith(".go") ? `Test${name.charAt(0).toUpperCase()}${name.slice(1)}` : `test_${name}`;
}

/** Resolves a whole plan. A step on a file that an earlier step may make is left until its turn. */
export async function resolveSteps(task: Task, steps: Step[]): Promise<Step[]> {
  const resolved: Step[] = [];
  for (const step of steps) {
    const dependsOn = (earlier: Step) =>
      !("path" in earlier) ||
      ("path" in step && step.path === ("to" in earlier && earlier.action === "move" ? earlier.to : earlier.path));
    const attempt = resolveStep(task, step);
    const waits = resolved.some(dependsOn);
    const next = waits ? ((await unlessRefused(attempt)) ?? step) : await attempt;
    const isAmbiguous = next.action === "rename" && !waits && !(await unlessRefused(filesOf(task, next)));
    resolved.push(
      isAmbiguous ? { action: "edit", path: next.path, symbol: next.symbol, what: `rename to ${next.to}` } : next,
    );
  }
  return resolved.reduce(withStep, []);
}

/** Steps in a row on one definition are one rewrite of it. */
function withStep(steps: Step[], step: Step): Step[] {
  const last = steps.at(-1);
  const isSameTarget =
    last &&
    "path" in last &&
    "path" in step &&
    last.path === step.path &&
    last.action === step.action &&
    symbolOf(last) === symbolOf(step);
  if (!isSameTarget) return [...steps, step];
  if (!("what" in last && "what" in step) || last.what === step.what) return steps;
  return symbolOf(step) || step.action === "write"
    ? steps.with(-1, { ...last, what: `${last.what}; ${step.what}` })
    : [...steps, step];
}

const symbolOf = (step: Step) => ("symbol" in step ? step.symbol : undefined);

/** The files that a step will change. For a rename, a move or a removal that is found by working it out. */
export async function filesOf(task: Task, step: Step): Promise<string[]> {
  if (!("path" in step)) return [];
  if (step.action === "edit" || step.action === "add" || step.action === "write") return [step.path];
  const { action: name, ...args } = step;
  const { effects } = await prepare(task, { name, args });
  return [step.path, ...effects.flatMap((effect) => (effect.kind === "write" ? [effect.change.path] : []))];
}
