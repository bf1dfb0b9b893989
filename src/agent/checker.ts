import { posix, relative } from "node:path";
import { kindOfCheck } from "../checks/check-kind.ts";
import { findChecks } from "../checks/find-checks.ts";
import { type Outcome, readOutcome, steady } from "../checks/outcome.ts";
import { isTestFile } from "../code/language.ts";
import { speaksOf } from "../context/cues.ts";
import { pathsNamedIn } from "../context/named-paths.ts";
import type { Effect } from "../core/effect.ts";
import type { Check } from "../core/plan.ts";
import { wordsOf } from "../ranking/words.ts";
import type { Command } from "../shell/shell.ts";
import { scopeOf, type Task, TaskStop } from "./context.ts";
import type { Failure } from "./gathering.ts";
import type { PassedChecks } from "./passed-checks.ts";

const mostMs = 15 * 60_000;
const quickMs = 2000;
const slowMs = 45_000;
/** A draft may loop for ever, so a later run gets only this long, given how long the first one took. */
const patienceFor = (baselineMs: number) => Math.min(mostMs, 30_000 + 10 * baselineMs);

export interface Run extends Outcome {
  output: string;
  ms: number;
}

/** A check after the change, beside the same check before it. With no `after`, it could not run, for that reason. */
export interface Finding {
  check: Check;
  before?: Run;
  after?: Run;
  reason?: string;
  concernsChange?: boolean;
}

/** Whether the task is to blame: a failure is new or concerns what it changed, or this check had to pass. */
export function isBroken({ check, before, after, concernsChange }: Finding): boolean {
  if (!after || after.passed) return false;
  if (check.required) return true;
  if (after.tests === 0) return false;
  return (
    !before ||
    before.passed ||
    concernsChange === true ||
    after.failures.some((name) => !before.failures.includes(name))
  );
}

/** An old failure is still the task's when it is a test of a changed definition, and now fails in another way. */
function concerns(symbols: string[], before: Run | undefined, after: Run): boolean {
  const isOf = (failure: string, symbol: string) =>
    wordsOf(symbol.replace(/^.*\./, "")).every((word) => wordsOf(failure).includes(word));
  return (
    before !== undefined &&
    steady(before.cause) !== steady(after.cause) &&
    symbols.some((symbol) => after.failures.some((failure) => isOf(failure, symbol)))
  );
}

/** Chooses and runs one task's checks. */
export class Checker {
  findings: Finding[] = [];
  /** The check that the user gave, or those whose failure the task is about, narrowest first. */
  private required: Check[] = [];
  private readonly baselines = new Map<string, Run | string>();

  /** What the user has let a check do beyond the sandbox. One answer serves the whole task. */
  private readonly widened = new Map<string, Partial<Command>>();

  constructor(private readonly passed: PassedChecks) {}

  async choose(task: Task, paths: string[]): Promise<Check[]> {
    const { required } = this;
    if (task.options.test) return required;
    const found = await findChecks(task.project, task.workspace, paths);
    return [...required, ...found.filter((check) => !required.some((other) => keyOf(other) === keyOf(check)))];
  }

  /** Before planning: runs the check that the task is about, if there is one, and gives its failure. */
  async firstFailure(task: Task): Promise<Failure | undefined> {
    const { options, project, request } = task;
    const narrowestFor = async (text: string) => {
      const named = pathsNamedIn(text, await task.workspace.files()).existing.map(({ path }) => path);
      const [narrowest] = await findChecks(project, task.workspace, named.filter(isTestFile));
      return narrowest ? [{ ...narrowest, required: true }] : [];
    };
    if (options.test) {
      const cwd = relative(project.root, project.cwd).replaceAll("\\", "/");
      this.required = [{ command: options.test, cwd, kind: kindOfCheck(options.test), required: true }];
    } else if (speaksOf(request, "failing_tests") && !speaksOf(request, "writing_tests") && options.plan !== "only") {
      this.required = await narrowestFor(request);
    }
    const [check] = this.required;
    const run = check && (await this.baseline(task, check));
    if (!check || !run || run.passed) return undefined;
    const places = run.places.map(
      ({ path, line }) => `${posix.isAbsolute(path) ? path : posix.join(check.cwd, path)}:${line}`,
    );
    // Each draft meets the failing test's own file first, which spares it the whole of a slow suite.
    const own = options.test || run.ms < quickMs ? [] : await narrowestFor(places.join("\n"));
    this.required.unshift(...own.filter((other) => keyOf(other) !== keyOf(check)));
    return { command: check.command, cause: run.cause, places: places.join("\n") };
  }

  /** Learns what fails already, while nothing has changed yet. */
  async takeBaseline(task: Task, paths: string[]): Promise<void> {
    if (task.landed.length > 0) return;
    for (const check of task.plan?.checks ?? (await this.choose(task, paths))) await this.baseline(task, check);
  }

  /** Runs the checks, narrowest first, as far as the first that the task has broken. */
  async verify(task: Task): Promise<Finding | undefined> {
    const changed = (await task.workspace.changes()).map(({ path }) => path);
    task.emit({ type: "phase", phase: "checking" });
    const checks = task.plan?.checks.length ? task.plan.checks : await this.choose(task, changed);
    const symbols = task.plan?.steps.flatMap((step) => (step.action === "edit" && step.symbol) || []) ?? [];
    this.findings = [];
    for (const check of checks) {
      const baseline = this.baselines.get(keyOf(check));
      const before = typeof baseline === "string" ? undefined : baseline;
      const after = typeof baseline === "string" ? baseline : await this.run(task, check, false);
      const finding: Finding =
        typeof after === "string"
          ? { check, reason: after }
          : { check, before, after, concernsChange: concerns(symbols, before, after) };
      this.findings.push(finding);
      if (finding.reason && task.options.test)
        throw new TaskStop("failed", "The check that had to pass could not run.");
      if (isBroken(finding)) return finding;
    }
    return undefined;
  }

  /** After a draft is taken back, what the checks found in it is no longer true of the files. */
  async restate(task: Task): Promise<void> {
    if ((await task.workspace.changes()).length > 0) await this.verify(task);
    else this.findings = this.findings.flatMap(({ check, before }) => (before ? { check, before, after: before } : []));
  }

  /** A whole suite that the user has approved once is not asked about again. */
  async remember(task: Task, checks: Check[]): Promise<void> {
    const widest = checks.at(-1);
    if (widest && !task.options.test) await task.gate.remember(`shell:${widest.command}`);
  }

  private async baseline(task: Task, check: Check): Promise<Run | undefined> {
    const run = this.baselines.get(keyOf(check)) ?? (await this.run(task, check, true));
    this.baselines.set(keyOf(check), run);
    return typeof run === "string" ? undefined : run;
  }

  /** Gives the reason if the check could not run. */
  private async run(task: Task, check: Check, baseline: boolean): Promise<Run | string> {
    const { command, cwd } = check;
    const first = this.baselines.get(keyOf(check));
    // A run that failed to build says nothing of how long the tests take.
    const timeoutMs = typeof first === "object" && first.tests ? patienceFor(first.ms) : mostMs;
    const permit = (effect: Effect) => task.gate.permit([effect], scopeOf(task), task.signal);
    const launch = (wider: Partial<Command>) =>
      task.workspace.watch(() => task.shell.run({ command, cwd, timeoutMs, ...wider }, task.signal), "check");
    const permission = await permit({ kind: "shell", command, cwd });
    if (permission.outcome !== "allowed") return permission.reason;

    task.emit({ type: "check-started", check, baseline });
    const fingerprint = await task.workspace.fingerprint();
    const known = baseline && !check.required ? this.passed.find(keyOf(check), fingerprint) : undefined;
    if (known) {
      task.emit({ type: "check-finished", check, baseline, passed: true, summary: `${known.summary} last time` });
      return known;
    }
    const started = performance.now();
    const hint = baseline && !check.required ? setTimeout(() => adviseOnSlow(task, check), slowMs) : undefined;
    let result = await launch(this.widened.get(keyOf(check)) ?? {}).finally(() => clearTimeout(hint));
    const unconfined = result.blocked === "files";
    const wider = result.blocked && (await permit({ kind: "network", command, unconfined }));
    if (wider?.outcome === "allowed") {
      this.widened.set(keyOf(check), { network: true, unconfined });
      result = await launch({ network: true, unconfined });
    }
    const outcome = readOutcome(result.output, result.code);
    const blocked =
      result.blocked && `the sandbox kept it from ${unconfined ? "files outside the project" : "the network"}`;
    task.emit({ type: "check-finished", check, baseline, passed: outcome.passed, summary: blocked ?? outcome.summary });
    if (blocked) return `${blocked}. ${wider && "reason" in wider ? wider.reason : ""}`.trim();
    const run = { ...outcome, output: result.output, ms: performance.now() - started };
    this.passed.note(keyOf(check), fingerprint, run);
    return run;
  }
}

function adviseOnSlow({ emit }: Task, { command }: Check): void {
  const text = `\`${command}\` is slow, and runs again after the change. \`freeai config --test COMMAND\` picks another check for this project, and \`--test none\` turns checks off.`;
  emit({ type: "notice", level: "info", text });
}

const keyOf = ({ cwd, command }: Check) => `${cwd}\0${command}`;
