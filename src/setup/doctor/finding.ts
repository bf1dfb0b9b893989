import { messageOf } from "../../core/errors.ts";

export interface Finding {
  /** With a warning freeai works, but less well. With a problem it does not. */
  state: "ok" | "warning" | "problem";
  text: string;
  cure?: string;
}

export const ok = (text: string): Finding => ({ state: "ok", text });
export const warning = (text: string, cure?: string): Finding => ({ state: "warning", text, cure });
export const problem = (text: string, cure?: string): Finding => ({ state: "problem", text, cure });

/** freeai's errors name their own cure, so one that a check meets is its finding. */
export async function findingOf(look: () => Promise<Finding> | Finding): Promise<Finding> {
  try {
    return await look();
  } catch (error) {
    return problem(messageOf(error));
  }
}
