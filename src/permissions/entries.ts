import * as z from "zod";
import { UsageError } from "../core/errors.ts";

export const seconds = z.coerce
  .number("must be a number of seconds")
  .positive("must be above 0")
  .max(3600, "must be at most 3600 seconds");

export const plainText = z
  .string("must be text")
  .max(30_000, "is over 30,000 characters")
  .refine((text) => !text.includes("\0"), "must not hold a null character");

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A hook or a server as the user wrote it. `label` says which. */
export function parseEntry<Schema extends z.ZodType>(schema: Schema, value: unknown, label: string): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `"${path.join(".")}" ${message}` : message,
  );
  throw new UsageError(`${label}: ${faults.join("; ")}.`);
}
