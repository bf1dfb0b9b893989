import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { isSecretPath } from "../code/secrets.ts";
import type { FileChange } from "../core/change.ts";
import type { Effect } from "../core/effect.ts";
import type { Project } from "../core/project.ts";
import { type Classification, classify, wipes } from "../shell/classify.ts";
import { locations, realPath, sandboxLists } from "../shell/locations.ts";
import { type NamedPath, namedPaths } from "../shell/named-paths.ts";
import { isInGitFolder, isInside, resolvePath } from "../workspace/paths.ts";

/** `readable` is a folder outside the project that freeai itself points the model to. */
export type Place = "project" | "git" | "readable" | "home" | "credentials" | "outside";

export type Read = { kind: "read"; path: string; place: Place; secret: boolean };
export type Write = { kind: "write"; path: string; place: Place; action: FileChange["kind"] };
export type Run = { kind: "shell"; command: string; facts: Classification };

/** An effect, with the facts from the disk and the parser that a decision needs. */
export type Request = Read | Write | Run | Exclude<Effect, { kind: "read" | "write" | "shell" }>;

export interface Surroundings {
  project: Project;
  readable: string[];
  sandboxed: boolean;
  /** Commands that the user gave, and whose paths are therefore the user's choice. */
  given: string[];
}

/** One effect can need several permissions: a move writes in two places, and a command names files. */
export async function requestsOf(effect: Effect, around: Surroundings): Promise<Request[]> {
  const placeOf = placer(around);
  const read = (path: string, secret = isSecretPath(path)): Read => ({
    kind: "read",
    path,
    place: placeOf(path),
    secret,
  });
  const write = (path: string, action: Write["action"]): Write => ({
    kind: "write",
    path,
    place: placeOf(path),
    action,
  });

  if (effect.kind === "read") return [read(effect.path)];
  if (effect.kind === "write") {
    const { path, kind, from } = effect.change;
    if (from === undefined) return [write(path, kind)];
    // Under another name, a secret would be free to read.
    const exposed = isSecretPath(from) && !isSecretPath(path) ? [read(from)] : [];
    return [write(from, "move"), ...(placeOf(path) === "project" ? [] : [write(path, "create")]), ...exposed];
  }
  if (effect.kind === "mcp") {
    // What a server does with a path is unknown, but it must not be the way round the guard on secrets.
    const { root } = around.project;
    const named = effect.remote ? [] : pathsAmong(effect.args, root).map((path) => read(resolvePath(root, path)));
    return [effect, ...named.filter(({ secret, place }) => secret || place === "credentials" || place === "home")];
  }
  if (effect.kind !== "shell") return [effect];

  const { command, cwd } = effect;
  const { root } = around.project;
  const facts = await classify(command);
  if (around.given.includes(command)) return [{ kind: "shell", command, facts }];
  const named = namedPaths(facts, root, cwd).filter(({ path }) => !(around.sandboxed && isScratch(path)));
  const reached = named.flatMap(({ path, use, secret }): (Read | Write)[] => {
    if (use === "list") return [read(path, false)];
    if (use !== "read") return [write(path, use === "remove" ? "delete" : "edit")];
    // With no sandbox to hide them, a search of the home folder reads the credentials in it.
    const holdsCredentials = !around.sandboxed && isInside(resolve(root, path), homedir());
    return [holdsCredentials ? { ...read(path), place: "credentials" } : read(path, secret)];
  });
  return [
    { kind: "shell", command, facts: { ...facts, ...riskOnDisk(facts, named, root, cwd) } },
    read(resolvePath(root, cwd), false),
    // The question about the command itself covers what it writes inside the project.
    ...reached.filter(({ kind, place }) => kind === "read" || place !== "project"),
  ];
}

/** The arguments, however deep, that name something on disk. */
function pathsAmong(value: unknown, root: string): string[] {
  if (typeof value === "object") return Object.values(value ?? {}).flatMap((inner) => pathsAmong(inner, root));
  if (typeof value !== "string" || !value) return [];
  const path = value.replace(/^file:\/\//, "").replace(/^~(?=[\\/])/, homedir);
  return existsSync(resolve(root, path)) ? [path] : [];
}

function placer({ project, readable }: Surroundings): (path: string) => Place {
  const { root } = project;
  const besideProject = (folders: string[]) => folders.filter((folder) => !isInside(folder, root));
  const credentials = besideProject(locations([...sandboxLists.credentials, ...sandboxLists.registry_logins]));
  const homes = besideProject([realPath(project.home)]);
  const shown = readable
    .map(realPath)
    .filter((folder) => !isInside(root, folder) || homes.some((home) => isInside(home, folder)));
  return (path) => {
    const full = resolve(root, path);
    const under = (folders: string[]) => folders.some((folder) => isInside(folder, full));
    if (under(credentials) || /^\/proc\/.*\/environ$/.test(full)) return "credentials";
    if (under(shown)) return "readable";
    if (under(homes)) return "home";
    if (isInGitFolder(path) && under([root])) return "git";
    return under([root]) ? "project" : "outside";
  };
}

/** The Linux sandbox has a /tmp of its own, so a new name there touches nothing of the user's. */
function isScratch(path: string): boolean {
  const top = /^\/tmp\/[^/]+/.exec(path)?.[0];
  return process.platform === "linux" && (path === "/tmp" || (top !== undefined && !existsSync(top)));
}

/** Dangers that the command's text does not show. */
function riskOnDisk(facts: Classification, named: NamedPath[], root: string, cwd: string): Partial<Classification> {
  const wiped = facts.paths.map((use) => wipes({ ...use, path: resolve(root, cwd, use.path) })).find(Boolean);
  if (wiped) return { kind: "forbidden", reason: wiped };
  if (
    named.some(({ path, use }) => path === "." && use === "remove") &&
    !facts.commands.some(([name]) => name === "find")
  ) {
    return { kind: "forbidden", reason: "it deletes the whole project" };
  }
  const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
  const replaced = named.find(({ path, use }) => use === "overwrite" && isFile(resolve(root, path)));
  return replaced && facts.kind === "ordinary" ? { kind: "dangerous", reason: `it replaces ${replaced.path}` } : {};
}
