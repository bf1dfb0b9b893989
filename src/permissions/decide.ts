import type { Plan } from "../core/plan.ts";
import type { Read, Request, Run, Write } from "./requests.ts";
import { globCovers, literalGlob, type Rule, type RuleKind } from "./rules.ts";

export interface Scope {
  /** No plan has been approved yet. */
  planning: boolean;
  /** The task asks for no change, so there may never be a plan. */
  answering?: boolean;
  /** Absent under `--no-plan`. */
  plan?: Plan;
  /** Paths that the user named in the task. */
  mentioned: string[];
  /** Commands that the user gave as the check. */
  given?: string[];
}

export interface Situation extends Scope {
  rules: Rule[];
  yes: boolean;
  offline: boolean;
  readOnly: boolean;
  sandboxed: boolean;
  approveEachDiff: boolean;
}

/** An `insist` is an ask that `--yes` does not answer. */
export type Decision = { verdict: "allow" | "ask" | "insist" } | { verdict: "deny"; reason: string };

const allow: Decision = { verdict: "allow" };
const ask: Decision = { verdict: "ask" };
const insist: Decision = { verdict: "insist" };
const deny = (reason: string): Decision => ({ verdict: "deny", reason });
const notYet = deny("Only reading is allowed until the plan is approved.");
const notOffline = deny("freeai is offline, so nothing may use the network.");
const notReadOnly = deny("freeai is in read-only mode, so only what is known to change nothing may run.");

/** The whole policy. docs/safety.md has it as a table, in the same order. */
export function decide(request: Request, now: Situation): Decision {
  if (now.readOnly && !onlyReads(request)) return notReadOnly;
  const decision = policy(request, now);
  return decision.verdict === "ask" && now.yes ? allow : decision;
}

function onlyReads(request: Request): boolean {
  if (request.kind === "shell") return request.facts.kind === "reader";
  if (request.kind === "mcp") return request.readOnly;
  return request.kind === "read" || request.kind === "web";
}

function policy(request: Request, now: Situation): Decision {
  switch (request.kind) {
    case "read":
      return reading(request, now);
    case "write":
      return writing(request, now);
    case "shell":
      return running(request, now);
    case "network":
      return widening(request, now);
    case "git":
      if (now.planning) return notYet;
      return !request.concern && (now.plan || granted(now, "git", request.action)) ? allow : ask;
    case "push":
      if (now.planning) return notYet;
      if (now.offline) return notOffline;
      return granted(now, "push", request.remote) ? allow : insist;
    case "web":
      return now.offline ? notOffline : allow;
    case "mcp":
      if (now.offline && request.remote) return notOffline;
      if (now.planning && !now.answering && !request.readOnly) return notYet;
      return granted(now, "mcp", request.server) || granted(now, "mcp", `${request.server}/${request.tool}`)
        ? allow
        : ask;
    case "remember":
      return now.planning ? notYet : insist;
  }
}

function reading({ path, place, secret }: Read, now: Situation): Decision {
  if (place === "credentials") return deny(`${path} holds credentials, which are never read.`);
  if (place === "home") return deny(`${path} is in freeai's own folder, which is never read.`);
  if (secret) return grantedAt(now, ["secret"], path) ? allow : insist;
  if (place !== "outside") return allow;
  const mentioned = now.mentioned.some((named) => globCovers(literalGlob(named), path));
  return mentioned || grantedAt(now, ["read", "write", "edit"], path) ? allow : ask;
}

function writing({ path, place, action }: Write, now: Situation): Decision {
  if (place === "git") return deny(`${path} is git's own and is never written. Use the git tool.`);
  if (place === "credentials") return deny(`${path} holds credentials, which are never written.`);
  if (place === "home" || place === "readable") return deny(`${path} is freeai's own and is never written.`);
  if (now.planning) return notYet;
  if (grantedAt(now, grantsFor[action], path)) return allow;
  if (place === "outside") {
    const rule = `${grantsFor[action][0]}:${literalGlob(path)}`;
    return now.yes ? deny(`${path} is outside the project. The user can allow it with --allow '${rule}'.`) : ask;
  }
  if (action === "delete" || action === "replace" || now.approveEachDiff) return ask;
  return now.plan && (action === "create" || now.plan.files.includes(path)) ? allow : ask;
}

const grantsFor: Record<Write["action"], RuleKind[]> = {
  create: ["write", "edit"],
  edit: ["write", "edit"],
  move: ["write", "edit"],
  replace: ["write"],
  delete: ["delete"],
};

function running({ command, facts }: Run, now: Situation): Decision {
  if (facts.kind === "forbidden") return deny(`That command is never run: ${facts.reason}.`);
  if (facts.kind === "reader" || now.given?.includes(command)) return allow;
  const ordinary = facts.kind === "ordinary";
  const rules = now.rules.flatMap(({ kind, target }) => (kind === "shell" && target ? [target] : []));
  if (now.planning) {
    const onlyChecks = ordinary && facts.paths.every(({ use }) => use === "read" || use === "list");
    return onlyChecks && rules.includes(command.trim()) ? allow : notYet;
  }
  if (rules.includes(command.trim())) return allow;
  if (facts.killsByName) return insist;
  if (!ordinary) return ask;
  if (now.sandboxed && rules.includes("*")) return allow;
  const steps =
    now.plan?.steps.flatMap((step) => (step.action === "shell" && now.sandboxed ? [step.command] : [])) ?? [];
  const known = [...rules, ...steps, ...(now.plan?.checks.map((check) => check.command) ?? []), ...(now.given ?? [])];
  const partsKnown = facts.parts?.length && facts.parts.every((words) => known.some((line) => spells(line, words)));
  return known.includes(command) || partsKnown ? allow : ask;
}

function widening({ command, unconfined }: Extract<Request, { kind: "network" }>, now: Situation): Decision {
  if (now.offline) return notOffline;
  if (now.planning && !now.given?.includes(command) && !granted(now, "shell", command)) return notYet;
  if (granted(now, unconfined ? "unconfined" : "network", command)) return allow;
  // Under --yes nobody has read the plan.
  return !unconfined && !now.yes && now.plan?.network.includes(command) ? allow : insist;
}

/** Word for word, never by prefix, unless the line ends in ` *`, which stands for any arguments. */
function spells(line: string, words: string[]): boolean {
  const wanted = line.split(/ +/);
  const open = wanted.length > 1 && wanted.at(-1) === "*";
  const fixed = open ? wanted.slice(0, -1) : wanted;
  return (open || fixed.length === words.length) && fixed.every((word, index) => word === words[index]);
}

function granted({ rules }: Situation, kind: RuleKind, target: string): boolean {
  return rules.some((rule) => rule.kind === kind && (rule.target ?? target.trim()) === target.trim());
}

function grantedAt({ rules }: Situation, kinds: RuleKind[], path: string): boolean {
  return rules.some(({ kind, target }) => kinds.includes(kind) && target !== undefined && globCovers(target, path));
}
