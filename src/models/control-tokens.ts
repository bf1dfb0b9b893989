import { profiles } from "./profile.ts";

const opener = new RegExp(profiles.control_tokens, "g");
const zeroWidthSpace = "\u200b";

/** Breaks up text such as `<|im_end|>`, so that a file cannot end a turn or start another. */
export function defuse(text: string): string {
  return text.replace(opener, `$&${zeroWidthSpace}`);
}

/** Mends what the model copied back, so that the break never reaches a file. */
export function restore(text: string): string {
  return text.replace(/([<[])\u200b/g, "$1");
}

/** Applies one of the above to every string in a call's arguments. */
export function throughout(args: Record<string, unknown>, change: (text: string) => string): Record<string, unknown> {
  return JSON.parse(JSON.stringify(args), (_key, value: unknown) =>
    typeof value === "string" ? change(value) : value,
  );
}
