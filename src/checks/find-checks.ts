import { isAbsolute, join, posix, relative, sep } from "node:path";
import { languageOf } from "../code/language.ts";
import { foldersUpFrom } from "../config/project.ts";
import { readProjectState } from "../config/project-state.ts";
import type { TextFile } from "../core/change.ts";
import type { Check } from "../core/plan.ts";
import type { Project } from "../core/project.ts";
import { isNone } from "../core/settings.ts";
import { kindOfCheck } from "./check-kind.ts";
import { listedToolchains } from "./listed-toolchains.ts";
import { node } from "./node.ts";
import { python } from "./python.ts";
import { relatedTests } from "./related-tests.ts";
import type { Folder, Toolchain } from "./toolchain.ts";

interface Files {
  files(): Promise<string[]>;
  read(path: string): Promise<TextFile>;
}

type Found = { narrow?: Check; whole: Check };

/** Past these, running single tests first saves no time, and more paths seldom reach another package. */
const maxNarrowChecks = 3;
const maxPaths = 50;

/**
 * The checks for a change to these paths, narrowest first. With no paths, those of the starting folder.
 * Runs nothing, and offers nothing whose tools are missing.
 */
export async function findChecks(project: Project, workspace: Files, paths: string[]): Promise<Check[]> {
  const { test } = readProjectState(project);
  if (isNone(test)) return [];
  if (test) return [{ command: test, cwd: "", kind: kindOfCheck(test), required: false }];

  const changing = paths.filter((path) => !isAbsolute(path) && languageOf(path)?.kind !== "docs");
  const files = [...new Set([...(await workspace.files()), ...changing])];
  const anyFileHere = posix.join(...relative(project.root, project.cwd).split(sep), "*");
  const toolchains = [node, python, ...listedToolchains()];
  const found: Found[] = [];
  for (const path of paths.length > 0 ? changing.slice(0, maxPaths) : [anyFileHere]) {
    const fitting = toolchains.filter((toolchain) => covers(toolchain, path));
    const nearest = await nearestChecks(foldersAbove(path, files, project, workspace), fitting, project);
    if (nearest) found.push(nearest);
  }
  const narrow = distinct(found.flatMap((checks) => checks.narrow ?? []));
  return distinct([...narrow.slice(0, maxNarrowChecks), ...found.map(({ whole }) => whole)]);
}

/** Data and markup may belong to any toolchain; code belongs to its own. */
function covers({ extensions }: Toolchain, path: string): boolean {
  return !extensions || languageOf(path)?.kind !== "code" || extensions.includes(posix.extname(path).slice(1));
}

/** The nearest tests, even a parent package's, come before the nearest build. */
async function nearestChecks(folders: Folder[], toolchains: Toolchain[], project: Project): Promise<Found | undefined> {
  let fallback: Found | undefined;
  for (const folder of folders) {
    const cwd = relative(project.root, folder.upward[0]).replaceAll(sep, "/");
    const check = (command: string, kind: Check["kind"]): Check => ({ command, cwd, kind, required: false });
    for (const toolchain of toolchains) {
      const { narrow, test, build } = await toolchain.commandsIn(folder);
      if (test) return { narrow: narrow ? check(narrow, "test") : undefined, whole: check(test, "test") };
      if (build) fallback ??= { whole: check(build, "build") };
    }
  }
  return fallback;
}

function foldersAbove(path: string, allFiles: string[], project: Project, workspace: Files): Folder[] {
  const names = path.split("/");
  const related = relatedTests(path, allFiles);
  return names
    .map((_, depth) => {
      const prefix = [...names.slice(0, depth), ""].join("/");
      const inside = (files: string[]) =>
        files.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
      const absolute = join(project.root, ...names.slice(0, depth));
      return {
        upward: [absolute, ...foldersUpFrom(absolute).slice(1, depth + 1)],
        files: inside(allFiles),
        related: inside(related),
        read: (file) =>
          workspace.read(prefix + file).then(
            ({ text }) => text,
            () => "",
          ),
      } satisfies Folder;
    })
    .reverse();
}

function distinct(checks: Check[]): Check[] {
  return [...new Map(checks.map((check) => [`${check.cwd}\0${check.command}`, check])).values()];
}
