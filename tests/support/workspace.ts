import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { carryOut, planLatest } from "../../src/workspace/undo.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { makeProject } from "./project.ts";

/** A project with a task under way, and short ways to change its files through the door. */
export function startTask(files, options = {}) {
  const project = makeProject(files, options);
  return { project, ...openWorkspace(project, options) };
}

export function openWorkspace(project, options = {}) {
  const workspace = new Workspace(project, options);
  workspace.beginTask("t1", "A task");
  const textOf = async (path) => (await workspace.read(path)).text;
  return {
    workspace,
    create: (path, after) => workspace.apply([{ path, kind: "create", before: "", after }]),
    remove: async (path) => workspace.apply([{ path, kind: "delete", before: await textOf(path), after: "" }]),
    async move(from, path) {
      const text = await textOf(from);
      return workspace.apply([{ path, from, kind: "move", before: text, after: text }]);
    },
    async edit(given, old, replacement) {
      const { path, text } = await workspace.readForEdit(given);
      return workspace.apply([{ path, kind: "edit", before: text, after: text.replace(old, replacement) }]);
    },
    command: (script) => workspace.watch(async () => execFileSync("sh", ["-ec", script], { cwd: project.root })),
  };
}

/** Does an undo or a redo as a later run of freeai would, and gives its plan. */
export async function travel(project, direction = "undo") {
  const plan = await planLatest(project, direction);
  if (plan) await carryOut(project, plan);
  return plan;
}

/** Every folder, link and file but git's, with modes and bytes. */
export function treeOf(folder, prefix = "") {
  const entries = readdirSync(folder).flatMap((name) => {
    const full = join(folder, name);
    const entry = lstatSync(full);
    if (name === ".git") return [];
    if (entry.isSymbolicLink()) return [[prefix + name, `-> ${readlinkSync(full)}`]];
    if (entry.isDirectory()) return [[prefix + name, "folder"], ...Object.entries(treeOf(full, `${prefix}${name}/`))];
    return [[prefix + name, `${entry.mode.toString(8)} ${readFileSync(full, "latin1")}`]];
  });
  return Object.fromEntries(entries);
}
