import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../core/project.ts";
import { isInside } from "../workspace/paths.ts";
import { locations, realPath, sandboxLists } from "./locations.ts";

/** What one command may reach. All else is readable and not writable. Paths are real, and later lists win. */
export interface Confinement {
  root: string;
  /** freeai's own temporary folder. */
  temp: string;
  writable: string[];
  readOnly: string[];
  hidden: string[];
  /** Readable, though inside something hidden. */
  shown: string[];
  network: boolean;
}

export interface Reach {
  temp: string;
  network: boolean;
  /** Even the project is read-only. */
  reader: boolean;
  repositories: string[];
  hiddenSecrets: string[];
}

/** Each is a mount, and mounts are slow in their hundreds. The rest are still masked in output. */
const maxHiddenSecrets = 100;

export function confinementFor(project: Project, reach: Reach): Confinement {
  const { root } = project;
  const { temp, network, reader } = reach;
  const home = realPath(project.home);
  const credentials = locations([...sandboxLists.credentials, ...(network ? [] : sandboxLists.registry_logins)]);
  const existing = (paths: string[]) => [...new Set(paths.map(realPath))].filter(existsSync);
  return {
    root,
    temp,
    network,
    writable: reader ? [] : existing([...caches(), ...(network ? locations(sandboxLists.install_targets) : []), root]),
    readOnly: existing(reach.repositories),
    hidden: existing([...credentials, home, ...reach.hiddenSecrets.slice(0, maxHiddenSecrets)]).filter(
      (path) => !isInside(path, root),
    ),
    shown: existing([join(home, "skills")]),
  };
}

function caches(): string[] {
  const own = locations(sandboxLists.own_caches);
  for (const folder of own) {
    try {
      mkdirSync(folder);
    } catch {
      // It is there already, or the home is read-only.
    }
  }
  return [...own, ...locations(sandboxLists.caches)];
}
