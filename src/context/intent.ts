import { readDefaults } from "../config/defaults.ts";

type Topic =
  | "tests"
  | "failing_tests"
  | "writing_tests"
  | "earlier_work"
  | "commands"
  | "complaining"
  | "sparing"
  | "looks"
  | "shortening"
  | "statements"
  | "signatures"
  | "chatting"
  | "titles"
  | "sections"
  | "parts"
  | "additions"
  | "comments"
  | "trimmings"
  | "framing";
export type Verb = "add" | "delete" | "rename" | "move" | "git" | "shell";
type Hint = Exclude<Verb, "git" | "shell">;

export const cues = readDefaults<
  Record<Topic | "politeness" | "asking" | "changing" | "containing" | "qualifying" | "subject", string> & {
    verbs: Record<Verb, string>;
    hints: Record<Hint, string>;
    first_files: Record<string, string>;
    files: { words: string; paths: string }[];
  }
>("cues");

export type Intent = "question" | "change" | "unsure";

const orders = [cues.changing, ...Object.values(cues.verbs)].join("|");
export const holds = (text: string, words: string) => new RegExp(`(?<!\\w)(?:${words})(?!\\w)`, "i").test(text);
const openingOf = (text: string, words: string) =>
  new RegExp(`^[\\s*\\d.)-]*(?:${cues.politeness}\\b\\W*){0,4}(${words})\\b(?![.(/-]\\w|\\()`, "i").exec(text)?.[1];

export function intentOf(request: string): Intent {
  const phrases = request.split(/(?<=[.?!;:,])\s+|\n| (?:and|then) /);
  if (phrases.some((phrase) => orderIn(phrase) && !openingOf(phrase, cues.asking))) return "change";
  const isAsking = request.trimEnd().endsWith("?");
  // "Why is it empty? It should hold one" ends on a wish.
  const wishesAfter = !isAsking && speaksOf(request.replace(/^[^?]*(\?|$)/, ""), "complaining");
  if (openingOf(request, cues.asking) && !wishesAfter) return "question";
  const wishes = speaksOf(request, "complaining") || hintsAt(request, "delete") || /[-=]>|^s\//.test(request);
  return wishes && !isAsking ? "change" : "unsure";
}

/** The verb that a phrase opens with, if it is an order. */
export const orderIn = (phrase: string) => openingOf(phrase, orders);

export const qualifies = (phrase: string) => openingOf(phrase, cues.qualifying) !== undefined;

/** Which kind of step an order's verb asks for, where it says. */
export const verbOf = (phrase: string) =>
  (Object.keys(cues.verbs) as Verb[]).find((verb) => openingOf(phrase, cues.verbs[verb]));

export const speaksOf = (request: string, topic: Topic) => holds(request, cues[topic]);
export const hintsAt = (request: string, action: Hint) => holds(request, cues.hints[action]);

export const subjectOf = (phrase: string) => new RegExp(cues.subject, "i").exec(phrase)?.[0];

/** "commit" for "Commit the fix", also when that is given as "Step 2: Commit the fix". */
export function gitActionIn(phrase: string): string | undefined {
  const order = phrase.replace(/^\w+ \d+: /, "");
  return verbOf(order) === "git" ? orderIn(order)?.toLowerCase() : undefined;
}
