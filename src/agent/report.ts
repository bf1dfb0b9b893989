import { diffLines } from "diff";
import { fenced } from "../code/fence.ts";
import type { LevelLimits } from "../context/rulesets.ts";
import type { FileChange } from "../core/change.ts";
import { firstFew } from "../core/first-few.ts";
import type { Evidence, Status } from "../core/result.ts";
import { type Finding, isBroken } from "./checker.ts";

export interface Facts {
  status: Status;
  /** Why it ended early. */
  reason?: string;
  changes: FileChange[];
  findings: Finding[];
  evidence: Evidence;
  /** Summaries of the commands and git actions that ran. */
  deeds: string[];
  idleSteps: string[];
  left: { path: string; line: number }[];
  undone: boolean;
}

const mostListed = 20;
const mostFailures = 5;

const headlines: Record<Evidence, string> = {
  "test-of-change-passes": "Done and checked: a test of this change passes.",
  "existing-tests-pass": "Done, not checked: existing tests pass, but they passed without this change too.",
  compiles: "Done, not checked: it compiles, but no test ran.",
  parses: "Done, not checked: it parses, but no test of it passed.",
  nothing: "Done, not checked.",
};

/** Made from the real diff and exit codes, never from what the model says it did. */
export function reportOf(facts: Facts, style: LevelLimits["report"]): string {
  const { status, changes, findings, left, undone } = facts;
  const changed = style === "terse" ? changes.map(({ path }) => code(path)) : changes.map(describeChange);
  const hadCause = changes.length > 0 || undone;
  const ranNothing = findings.length === 0 && hadCause && (style !== "terse" || status !== "done");
  const checks = findings.filter((finding) => style !== "terse" || !finding.after?.passed).map(describeFinding);
  const cause = style === "terse" ? undefined : findings.find(isBroken)?.after?.cause;
  const lines = [
    changes.length > 0
      ? `Changed: ${listed(changed)}`
      : undone
        ? "Its changes were undone."
        : facts.deeds.length > 0
          ? "No file was edited."
          : "Nothing changed.",
    ...facts.deeds,
    ...facts.idleSteps.map((step) => `No change of its own: ${step}`),
    ...(ranNothing ? ["No checks ran."] : checks),
    ...(left.length > 0
      ? [`Still mentioned at ${listed(left.map(({ path, line }) => code(`${path}:${line}`)))}.`]
      : []),
  ];
  const canUndo = changes.length > 0 && (style === "explained" || status !== "done");
  return [
    headlineOf(facts),
    lines.map((line) => `- ${line}`).join("\n"),
    cause && fenced(cause),
    canUndo && "`freeai diff` shows the changes; `freeai undo` takes them back.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

function headlineOf({ status, reason = "", evidence, changes }: Facts): string {
  if (status === "done") return changes.length > 0 ? headlines[evidence] : "Done.";
  if (status === "interrupted") return "Interrupted.";
  return status === "failed" ? `Failed. ${reason}` : reason;
}

function describeChange({ path, kind, before, after, from }: FileChange): string {
  if (kind === "delete") return `${code(path)} (deleted)`;
  if (kind === "move") return `${code(path)} (moved from ${code(from ?? "")})`;
  const parts = diffLines(before, after, { timeout: 200 });
  const count = (side: "added" | "removed") => parts?.reduce((sum, part) => sum + (part[side] ? part.count : 0), 0);
  if (!parts) return code(path);
  return `${code(path)} (${kind === "create" ? `new, +${count("added")}` : `+${count("added")} -${count("removed")}`})`;
}

function describeFinding(finding: Finding): string {
  const { check, before, after, reason } = finding;
  if (!after) return `${code(check.command)} could not check it: ${reason}`;
  const isOld = !after.passed && after.tests !== 0 && !isBroken(finding);
  const history = isOld
    ? "; those failures were there before the task"
    : after.passed && before && !before.passed
      ? `; before: ${before.summary}`
      : "";
  const fresh = after.tests ? after.failures.filter((name) => !before?.failures.includes(name)) : [];
  const named = fresh.length > 1 ? ` Newly failing: ${firstFew(fresh.map(code), mostFailures)}.` : "";
  return `${code(check.command)}: ${after.summary}${history}.${named}`;
}

const code = (text: string) => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);

const listed = (items: string[]) => firstFew(items, mostListed);
