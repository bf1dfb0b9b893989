import { createHash } from "node:crypto";
import { basename, dirname, resolve } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import { messageOf, UsageError } from "../core/errors.ts";

export const kinds = [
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
  "other",
  "question",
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
  /** A package to download. */
  source: z
    .strictObject({
      registry: z.enum(["pypi", "npm", "go", "crates"]),
      name: z.string(),
      version: z.string(),
      /** npm packages for `node_modules`. */
      install: z.array(z.string()).default([]),
    })
    .optional(),
  /** A project to copy, relative to the task file. */
  folder: path.optional(),
  /** Turns either into a working checkout, or writes the whole project. With none of the three, the folder is empty. */
  setup: edits,
  /** Glob of the package's own test files. */
  tests: z.string().optional(),
  /** Must pass after every task in this repository. */
  intact: checkSchema.prefault({}),
});

const common = {
  id: z.string().regex(/^[a-z0-9-]{1,80}$/, "Use at most 80 small letters, digits and hyphens"),
  request: z.string().trim().min(1),
  test: z.string().optional(),
  seed: edits,
  /** What another agent is handed in a comparison. */
  files: z.array(path).optional(),
  /** Runs only when it is asked for by its id. */
  draft: z.boolean().default(false),
};

const taskSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    ...common,
    kind: z.enum(kinds).exclude(["question"]),
    reference: z.array(editSchema).min(1),
    check: checkSchema,
  }),
  z.strictObject({ ...common, kind: z.literal("question"), cites: z.array(path).min(1) }),
]);

function withPlainKind(task: unknown): unknown {
  return task && typeof task === "object" && "kind" in task ? { ...task, kind: String(task.kind).toLowerCase() } : task;
}

const fileSchema = z.strictObject({
  version: z.literal(1, "This freeai reads only version 1").optional(),
  repository: repositorySchema.prefault({}),
  task: z.array(z.preprocess(withPlainKind, taskSchema)).default([]),
});

export type Edit = z.infer<typeof editSchema>;
export type Check = z.infer<typeof checkSchema>;
export type Repository = z.infer<typeof repositorySchema> & { name: string };
export type Source = NonNullable<Repository["source"]>;

/** A question has no reference and an empty check, and any other task cites nothing. */
export interface Task extends z.infer<z.ZodObject<typeof common>> {
  kind: (typeof kinds)[number];
  repository: Repository;
  reference: Edit[];
  check: Check;
  cites: string[];
}

export function parseTasks(file: string, toml: string): Task[] {
  try {
    const { repository, task } = fileSchema.parse(parse(toml));
    const folder = repository.folder && resolve(dirname(file), repository.folder);
    const place = { ...repository, folder, name: basename(file).replace(/(?<=[^.])\.toml$/i, "") };
    return task.map((one) => ({ reference: [], check: { files: {} }, cites: [], ...one, repository: place }));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new UsageError(`${file} is not a valid task file:\n${cause}`);
  }
}

/** Changes whenever one of the values does, so that the results of an edited task are not taken for its own. */
export function fingerprint(...values: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("hex").slice(0, 12);
}
