import { UsageError } from "../core/errors.ts";
import type { GitReader } from "../workspace/git.ts";

/** What is compared. With no `to`, it is the files on disk, new ones included. */
export interface Range {
  from: string;
  to?: string;
  /** Completes "Reviewing ...". */
  title: string;
}

const usualTrunks = ["origin/HEAD", "main", "master"];

/**
 * People name either the branch to review or the one that their work began from. The trunk, and anything that is
 * already in this branch, can only be meant as the second.
 */
export async function rangeFor(git: GitReader, ref = "HEAD"): Promise<Range> {
  const output = async (...args: string[]) => String(await git(args, { okCodes: [1], input: "" })).trim();
  const commitAt = (name: string) => output("rev-parse", "-q", "--verify", "--end-of-options", `${name}^{commit}`);

  async function forkOf(...names: [string, string]): Promise<string> {
    const commits = await Promise.all(names.map(commitAt));
    const unknown = names[commits.indexOf("")];
    if (unknown !== undefined) throw new UsageError(`"${unknown}" is not a branch, tag or commit. See: git branch -a`);
    const fork = await output("merge-base", ...commits);
    if (!fork) throw new UsageError(`${names.join(" and ")} have no commit in common.`);
    return fork;
  }
  const since = async (base: string) => ({ from: await forkOf(base, "HEAD"), title: `your work since ${base}` });
  const between = async (base: string, tip: string) => ({
    from: await forkOf(base, tip),
    to: await commitAt(tip),
    title: `${tip} since it left ${base}`,
  });

  if (ref === "HEAD") {
    // A repository with no commit is compared with the empty tree.
    const from = (await commitAt(ref)) || (await output("hash-object", "-t", "tree", "--stdin"));
    return { from, title: "the uncommitted changes" };
  }
  const [base, tip] = ref.split(/\.{2,3}/);
  if (tip !== undefined) return between(base || "HEAD", tip || "HEAD");

  const [fork, commit] = [await forkOf(ref, "HEAD"), await commitAt(ref)];
  const trunks: string[] = [];
  for (const name of usualTrunks) {
    if (await commitAt(name)) trunks.push(await output("rev-parse", "--abbrev-ref", name));
  }
  const isTrunk = trunks.some((trunk) => trunk.replace(/^origin\//, "") === ref.replace(/^(origin|upstream)\//, ""));
  if (isTrunk) return since(ref);
  if (trunks[0] && ref === (await output("branch", "--show-current"))) return since(trunks[0]);
  return fork === commit ? since(ref) : between("HEAD", ref);
}
