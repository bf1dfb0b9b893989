import { readDefaults } from "../config/defaults.ts";

type Topic =
  | "tests"
  | "failing_tests"
  | "writing_tests"
  | "earlier_work"
  | "commands"
  | "titles"
  | "packaging"
  | "trimmings"
  | "framing";
export type Verb = "add" | "delete" | "rename" | "move" | "git" | "shell";
type Hint = Exclude<Verb, "git" | "shell"> | "write";

const cues = readDefaults<
  Record<
    Topic | "politeness" | "asking" | "changing" | "complaining" | "containing" | "qualifying" | "parts" | "subject",
    string
  > & {
    verbs: Record<Verb, string>;
    hints: Record<Hint, string>;
  }
>("cues");

export type Intent = "question" | "change" | "unsure";

const orders = [cues.changing, ...Object.values(cues.verbs)].join("|");
const holds = (text: string, words: string) => new RegExp(`\\b(?:${words})\\b`, "i").test(text);
const openingOf = (text: string, words: string) =>
  new RegExp(`^[\\s*\\d.)-]*(?:${cues.politeness}\\b\\W*){0,4}(${words})\\b(?![.(/-]\\w|\\()`, "i").exec(text)?.[1];

export function intentOf(request: string): Intent {
  if (request.split(/(?<=[.?!;:,])\s+|\n| (?:and|then) /).some(orderIn)) return "change";
  if (openingOf(request, cues.asking)) return "question";
  if (!request.includes("?") && (["delete", "rename", "move"] as const).some((action) => hintsAt(request, action)))
    return "change";
  return holds(request, cues.complaining) && !request.trimEnd().endsWith("?") ? "change" : "unsure";
}

/** The verb that a phrase opens with, if it is an order. */
export const orderIn = (phrase: string) => openingOf(phrase, orders);

export const qualifies = (phrase: string) => openingOf(phrase, cues.qualifying) !== undefined;

/** Which kind of step an order's verb asks for, where it says. */
export const verbOf = (phrase: string) =>
  (Object.keys(cues.verbs) as Verb[]).find((verb) => openingOf(phrase, cues.verbs[verb]));

export const speaksOf = (request: string, topic: Topic) => holds(request, cues[topic]);
export const hintsAt = (request: string, action: Hint) =>
  new RegExp(`(?<!\\w)(?:${cues.hints[action]})(?!\\w)`, "i").test(request);

/** Whether a phrase names this as the thing to act on. */
export function isObjectOf(phrase: string, name: string): boolean {
  const literal = name.replace(/[^\w\s]/g, "\\$&");
  return new RegExp(
    `(?<!\\b(?:${cues.containing}) (?:the |its )?[\`"'\\w./]*)(?<![\\w$])${literal}(?![\\w$])`,
    "i",
  ).test(phrase);
}

/** Whether an order to add asks for a whole new function, section or the like, rather than for more in an old one. */
export const asksForNewPart = (phrase: string) =>
  holds(phrase, `(?:an?|new|another) (?:(?!(?:${cues.containing}|to|the)\\b)\\S+ ){0,3}(?:${cues.parts})`) ||
  new RegExp(`\\b(?:${cues.verbs.add}) (?:an? |new )*\x60?[\\w$.]+\\(`, "i").test(phrase);

/** The names that a phrase gives as a new name. Unless it is surely a rename, only those that are written like code. */
export function newNamesIn(phrase: string, isRename: boolean): string[] {
  const given =
    phrase.match(
      /(?<=(?:\b(?:to|as|it|be|called|named|into) |[-=]> ?|→ ?|^s\/\w+\/)[`"']?(?:\w+\.)?)[\p{L}_$][\p{L}\p{N}_$]*(?![\w$]|\.\w)/gu,
    ) ?? [];
  const likeCode = given.filter((name) => /_|\p{Ll}\p{Lu}/u.test(name));
  return likeCode.length > 0 || !isRename ? likeCode : given;
}

export const subjectOf = (phrase: string) => new RegExp(cues.subject, "i").exec(phrase)?.[0];

/** "commit" for "Commit the fix", also when that is given as "Step 2: Commit the fix". */
export const gitActionIn = (phrase: string) =>
  openingOf(phrase.replace(/^\w+ \d+: /, ""), cues.verbs.git)?.toLowerCase();
