import { readDefaults } from "../config/defaults.ts";

type Topic = "tests" | "failing_tests" | "writing_tests" | "earlier_work";
export type CuedAction = "add" | "write" | "delete" | "rename" | "move" | "shell";

const cues = readDefaults<
  Record<Topic | "politeness" | "asking" | "changing" | "complaining", string> & { actions: Record<CuedAction, string> }
>("cues");

export type Intent = "question" | "change" | "unsure";

const holds = (text: string, words: string) => new RegExp(`\\b(?:${words})\\b`, "i").test(text);
const opensWith = (text: string, words: string) =>
  new RegExp(`^\\W*(?:${cues.politeness}\\b\\W*){0,4}(?:${words})\\b(?![.(/-]\\w|\\()`, "i").test(text);

export function intentOf(request: string): Intent {
  const sentences = request.split(/(?<=[.?!;:])\s+|\n|,? (?:and|then) /);
  if (sentences.some((sentence) => opensWith(sentence, cues.changing))) return "change";
  const complains = holds(request, cues.complaining);
  // "when the list is empty it crashes" opens like a question, and is none.
  if (opensWith(request, cues.asking) && (request.includes("?") || !complains)) return "question";
  return complains && !request.trimEnd().endsWith("?") ? "change" : "unsure";
}

export const speaksOf = (request: string, topic: Topic) => holds(request, cues[topic]);
export const hintsAt = (request: string, action: CuedAction) => holds(request, cues.actions[action]);
