/** Bad usage or set-up. The message names the cause and the way out, and is shown with no stack trace. */
export class UsageError extends Error {}

/** Work that failed in a foreseen way. The message says all, so no trace is logged. */
export class Failure extends Error {}

/** Something the model asked for cannot be done. The message goes back to the model, which may try again. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** Gives undefined in place of a refusal. */
export async function unlessRefused<T>(attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
