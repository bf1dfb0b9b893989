import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { packageFile } from "../config/defaults.ts";
import { UsageError } from "../core/errors.ts";
import { realPath } from "../shell/locations.ts";
import { entryAt } from "../workspace/paths.ts";
import { maxTextBytes, textOf } from "../workspace/text.ts";
import { isQuixBugs, quixBugsTasks } from "./quixbugs.ts";
import { parseTasks, type Task } from "./tasks.ts";

export interface TaskSet {
  name: string;
  tasks: Task[];
  /** Its score means something only while nobody learns from its failures, so only totals may be shown or kept. */
  blind: boolean;
}

export const ownTasksFolder = (home: string) => join(home, "data", "evals", "tasks");

/** The suite that ships with freeai, and the user's own tasks. */
export function defaultSet(home: string): TaskSet {
  const folders = [packageFile("suite"), ownTasksFolder(home)].filter(entryAt);
  return { name: "suite", tasks: tasksIn(folders), blind: false };
}

/** A folder with one TOML file for each project, or a checkout of QuixBugs. */
export function readSet(path: string): TaskSet {
  const folder = realPath(resolve(path));
  if (!entryAt(folder)?.isDirectory()) throw new UsageError(`${path} is not a folder. Name a folder of task files.`);
  if (isQuixBugs(folder)) return { name: "quixbugs", tasks: quixBugsTasks(folder), blind: false };
  const name = basename(folder);
  return { name, tasks: tasksIn([folder]), blind: name.startsWith("set-aside") };
}

function tasksIn(folders: string[]): Task[] {
  const files = folders.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^[^.].*\.toml$/i.test(name))
      .sort()
      .map((name) => join(folder, name)),
  );
  const places = new Map<string, string>();
  return files.flatMap((file) => {
    const text = textOf(readFileSync(file));
    if (text === undefined) throw new UsageError(`${file} is not text of at most ${maxTextBytes / 2 ** 20} MB.`);
    const tasks = parseTasks(file, text);
    for (const { id } of tasks) {
      if (places.has(id)) throw new UsageError(`The id "${id}" in ${file} is taken in ${places.get(id)}. Change one.`);
      places.set(id, file);
    }
    return tasks;
  });
}

/** `only` holds ids and kinds, separated by commas. */
export function selectTasks({ name, tasks }: TaskSet, only = ""): Task[] {
  const wanted = only.toLowerCase().match(/[^,\s]+/g) ?? [];
  const matches = (task: Task, word: string) => task.id === word || (task.kind === word && !task.draft);
  const unknown = wanted.find((word) => !tasks.some((task) => matches(task, word)));
  if (unknown !== undefined) {
    throw new UsageError(`No task has the id or kind "${unknown}". See: freeai eval --list`);
  }
  const selected = tasks.filter((task) =>
    wanted.length > 0 ? wanted.some((word) => matches(task, word)) : !task.draft,
  );
  if (selected.length === 0) throw new UsageError(`${name} holds no tasks. A task file's name ends in .toml.`);
  return selected;
}
