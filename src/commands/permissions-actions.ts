import { readProjectState, updateProjectState } from "../config/project-state.ts";
import { UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import type { Host } from "./host.ts";

export function list({ project, terminal }: Host): void {
  const { grants = [] } = readProjectState(project);
  if (grants.length === 0) terminal.print("Nothing is always allowed in this project.");
  else {
    terminal.print(grants.map((grant, index) => `${index + 1}. ${printable(grant)}`).join("\n"));
    terminal.note("Take one back with `permissions revoke NUMBER`, or all with `permissions revoke --all`.");
  }
}

export async function revoke({ project, terminal }: Host, named: string, all = false): Promise<void> {
  const { grants = [] } = readProjectState(project);
  const chosen = grants.filter((grant, index) => all || grant === named || String(index + 1) === named);
  if (chosen.length === 0 && !all) {
    const problem = named ? `There is no grant "${printable(named)}".` : "Name a grant by its number, or pass --all.";
    throw new UsageError(`${problem} \`permissions\` lists them.`);
  }
  await updateProjectState(project, ({ grants = [] }) => ({
    grants: grants.filter((grant) => !chosen.includes(grant)),
  }));
  terminal.print(chosen.map((grant) => `Revoked ${printable(grant)}`).join("\n") || "There was nothing to revoke.");
}
