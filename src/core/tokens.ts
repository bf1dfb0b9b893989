const pieces = /[A-Z]?[a-z]{1,8}|[A-Z]{1,3}|\s{2,16}|\n|[!-/:-@[-`{-~]{1,2}|\S/gu;

/** Ollama cannot count tokens, so budgets rest on this: roughly one token per word part, digit, indent or mark. */
export function estimateTokens(text: string): number {
  return text.match(pieces)?.length ?? 0;
}
