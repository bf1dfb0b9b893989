import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";

export const KINDS = [
  "fix-with-test",
  "fix",
  "add",
  "value",
  "remove",
  "rename",
  "move",
  "docs",
  "config",
  "two-files",
  "no-symbol",
  "empty-folder",
] as const;

const path = z.string();
const editSchema = z.union([
  z.strictObject({
    path,
    find: z.string(),
    /** Extends the match up to this text, so that a task need not quote what it removes. */
    until: z.string().optional(),
    replace: z.string(),
  }),
  z.strictObject({ path, word: z.string(), replace: z.string() }),
  z.strictObject({ path, append: z.string() }),
  z.strictObject({ path, write: z.string() }),
  z.strictObject({ path, moveTo: z.string() }),
  z.strictObject({ path, delete: z.literal(true) }),
]);
const edits = z.array(editSchema).default([]);

const checkSchema = z.strictObject({
  /** Hidden files, written into the result before any command runs. */
  files: z.record(path, z.string()).default({}),
  shell: z.string().optional(),
  python: z.string().optional(),
  node: z.string().optional(),
});

const repositorySchema = z.strictObject({
  /** Absent for an empty folder. */
  source: z
    .strictObject({
      registry: z.enum(["pypi", "npm", "go", "crates"]),
      name: z.string(),
      version: z.string(),
      /** npm packages for `node_modules`. */
      install: z.array(z.string()).default([]),
    })
    .optional(),
  /** Turns the published package into a working checkout. */
  setup: edits,
  /** Glob of the package's own test files. */
  tests: z.string().optional(),
  /** Must pass after every task in this repository. */
  intact: checkSchema.prefault({}),
});

const taskSchema = z.strictObject({
  id: z.string().regex(/^[a-z0-9-]+$/),
  kind: z.enum(KINDS),
  request: z.string().trim().min(1),
  test: z.string().optional(),
  seed: edits,
  reference: z.array(editSchema).min(1),
  check: checkSchema,
});

const fileSchema = z.strictObject({ repository: repositorySchema, task: z.array(taskSchema) });

export type Edit = z.infer<typeof editSchema>;
export type Check = z.infer<typeof checkSchema>;
export type Repository = z.infer<typeof repositorySchema> & { name: string };
export type Source = NonNullable<Repository["source"]>;
export type Task = z.infer<typeof taskSchema> & { repository: Repository };

export function parseTasks(name: string, toml: string): Task[] {
  const file = fileSchema.safeParse(parse(toml));
  if (!file.success) throw new Error(`${name}.toml:\n${z.prettifyError(file.error)}`);
  return file.data.task.map((task) => ({ ...task, repository: { ...file.data.repository, name } }));
}

/** A set is a folder with one TOML file for each repository. */
export function loadTasks(folder: string): Task[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith(".toml"))
    .sort()
    .flatMap((file) => parseTasks(basename(file, ".toml"), readFileSync(join(folder, file), "utf8")));
}

export function selectTasks(tasks: Task[], idsOrKinds: string[]): Task[] {
  const matches = (task: Task, name: string) => task.id === name || task.kind === name;
  const unknown = idsOrKinds.find((name) => !tasks.some((task) => matches(task, name)));
  if (unknown !== undefined) {
    throw new Error(`No task has the id or kind "${unknown}". Kinds: ${KINDS.join(", ")}.`);
  }
  return tasks.filter((task) => idsOrKinds.some((name) => matches(task, name)));
}
