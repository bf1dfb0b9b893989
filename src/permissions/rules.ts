import { isAbsolute, resolve } from "node:path";
import picomatch from "picomatch";
import { UsageError } from "../core/errors.ts";
import { resolvePath } from "../workspace/paths.ts";

const pathKinds = ["write", "edit", "delete", "read", "secret"] as const;
const kinds = [...pathKinds, "shell", "unconfined", "mcp", "network", "push", "git"] as const;
const needNoTarget = ["network", "push", "git"];

export type RuleKind = (typeof kinds)[number];

/** A permission, written as `kind` or `kind:target`. */
export interface Rule {
  kind: RuleKind;
  target?: string;
}

export function parseRule(text: string, root: string): Rule {
  const [name, ...rest] = text.split(":");
  const kind = kinds.find((known) => known === name?.trim().toLowerCase());
  const target = rest.join(":").trim();
  if (!kind || (!target && (rest.length > 0 || !needNoTarget.includes(kind)))) {
    throw new UsageError(
      `"${text}" is not a permission. Use write:GLOB, edit:GLOB, delete:GLOB, read:GLOB, secret:GLOB, shell:COMMAND, unconfined:COMMAND, mcp:NAME, network, git or push.`,
    );
  }
  if (!target) return { kind };
  return { kind, target: pathKinds.some((known) => known === kind) ? anchored(target, root) : target };
}

export function ruleText({ kind, target }: Rule): string {
  return target === undefined ? kind : `${kind}:${target}`;
}

/** A folder stands for all that is in it. A glob relative to the project never reaches outside it. */
export function globCovers(glob: string, path: string): boolean {
  if (isAbsolute(glob) !== isAbsolute(path)) return false;
  const options = { dot: true, nonegate: true };
  return glob === "." || picomatch.isMatch(slashed(path), [glob, `${glob.replace(/\/$/, "")}/**`], options);
}

/** A glob that matches just this path. */
export function literalGlob(path: string): string {
  return slashed(path).replace(/[*?[\]{}()!+@|]/g, "\\$&");
}

/** Writes a glob's fixed start as paths are written, so that `~/x`, `../x` and a linked folder all match. */
function anchored(pattern: string, root: string): string {
  const { base, glob } = picomatch.scan(withSlashes(pattern), { unescape: true, nonegate: true });
  const start = resolvePath(root, base);
  if (!glob) return literalGlob(start);
  if (start === ".") return glob;
  return `${start === resolve("/") ? "" : literalGlob(start)}/${glob}`;
}

/** On Windows a backslash parts folders, unless it escapes a sign that a name can hold. */
function withSlashes(pattern: string): string {
  return process.platform === "win32" ? pattern.replace(/\\(?![[\]{}()!+@])/g, "/") : pattern;
}

function slashed(path: string): string {
  return process.platform === "win32" ? path.replaceAll("\\", "/") : path;
}
