import { isSecretPath } from "../code/secrets.ts";
import { readProjectState, updateProjectState } from "../config/project-state.ts";
import type { Approver } from "../core/approver.ts";
import type { FileChange } from "../core/change.ts";
import type { Effect } from "../core/effect.ts";
import type { Emit } from "../core/event.ts";
import type { Project } from "../core/project.ts";
import { decide, type Scope, type Situation } from "./decide.ts";
import { questionFor } from "./question.ts";
import { requestsOf } from "./requests.ts";
import { parseRule, type Rule, ruleText } from "./rules.ts";

export type { Scope };

export interface GateOptions {
  project: Project;
  approver: Approver;
  emit: Emit;
  /** `--yes` and `--allow`. */
  yes: boolean;
  allow: string[];
  approveEachDiff(): boolean;
  offline(): boolean;
  readOnly?(): boolean;
  sandboxed(): Promise<boolean>;
  /** Folders outside the project that may be read, such as skills. */
  readable?: string[];
}

/** `denied` by the policy, `refused` by the user, or `unanswered` for want of one. */
export type Permission =
  { outcome: "allowed" } | { outcome: "denied" | "refused" | "unanswered"; reason: string; comment?: string };

/** Puts each effect to the policy, asks the user where it says to, and keeps their standing answers. */
export class Gate {
  private readonly sessionRules: Rule[];

  constructor(private readonly options: GateOptions) {
    this.sessionRules = options.allow.map((text) => parseRule(text, options.project.root));
  }

  /** All of the effects or none, with one question at most. */
  async permit(effects: Effect[], scope: Scope, signal: AbortSignal): Promise<Permission> {
    const { decisions, sandboxed } = await this.weigh(effects, scope);
    for (const { decision } of decisions) {
      if (decision.verdict === "deny") return { outcome: "denied", reason: decision.reason };
    }
    const asked = decisions
      .filter(({ decision }) => decision.verdict !== "allow")
      .map(({ request, decision }) => ({ request, insisted: decision.verdict === "insist" }));
    if (asked.length === 0) {
      for (const effect of effects) {
        if (effect.kind === "write") this.options.emit({ type: "change", change: shown(effect.change) });
      }
      return { outcome: "allowed" };
    }

    const { text, rules } = questionFor(asked, sandboxed);
    // What is to be written must be read to be approved. What is only to go need not be.
    const put = effects.map((effect) =>
      effect.kind === "write" && effect.change.kind === "delete" ? { ...effect, change: shown(effect.change) } : effect,
    );
    const reply = await this.options.approver.permit({ effects: put, ...text }, signal);
    if (reply.answer === "unanswered") {
      return { outcome: "unanswered", reason: `Nobody could answer "${text.question}" It needs ${text.flag}.` };
    }
    if (reply.answer === "no") {
      const comment = reply.comment ? ` They said: ${reply.comment}` : "";
      return {
        outcome: "refused",
        reason: `The user answered no to "${text.question}"${comment}`,
        comment: reply.comment,
      };
    }
    if (reply.answer === "session") this.sessionRules.push(...rules);
    if (reply.answer === "always") await this.remember(...rules.map(ruleText));
    return { outcome: "allowed" };
  }

  /** Saves grants for this project, written as for `--allow`. */
  remember(...rules: string[]): Promise<void> {
    return updateProjectState(this.options.project, ({ grants = [] }) => ({
      grants: [...new Set([...grants, ...rules])],
    }));
  }

  private async weigh(effects: Effect[], scope: Scope) {
    const { project, yes, readable = [] } = this.options;
    // Probing costs a process, and may print a notice, so it waits for the first command.
    const sandboxed = effects.some(({ kind }) => kind === "shell") && (await this.options.sandboxed());
    // Read afresh, so that a grant revoked at the prompt or in another terminal ends at once.
    const saved = (readProjectState(project).grants ?? []).map((text) => parseRule(text, project.root));
    const situation: Situation = {
      ...scope,
      rules: [...this.sessionRules, ...saved],
      yes,
      sandboxed,
      offline: this.options.offline(),
      readOnly: this.options.readOnly?.() ?? false,
      approveEachDiff: this.options.approveEachDiff(),
    };
    const around = { project, readable, sandboxed, given: scope.given ?? [] };
    const requests = (await Promise.all(effects.map((effect) => requestsOf(effect, around)))).flat();
    return { sandboxed, decisions: requests.map((request) => ({ request, decision: decide(request, situation) })) };
  }
}

/** Events reach `--json` and the session log, which must not learn what a secret file held. */
function shown(change: FileChange): FileChange {
  const secret = change.kind !== "create" && isSecretPath(change.from ?? change.path);
  return secret ? { ...change, before: "", after: "" } : change;
}
