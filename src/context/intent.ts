import { cues, patternOf, regExpOf, speaksOf, type Verb } from "./cues.ts";

export type Intent = "question" | "change" | "unsure";

const orders = [patternOf("changing"), ...Object.values(cues.verbs)].join("|");
const openingOf = (text: string, words: string) =>
  new RegExp(
    `^[\\s*\\d.)-]*(?:@\\S+ +){0,8}(?:(?:${patternOf("politeness")})\\b\\W*){0,4}(${words})\\b(?![.(/-]\\w|\\()`,
    "i",
  ).exec(text)?.[1];

export const opensWith = (phrase: string, cue: string) => openingOf(phrase, patternOf(cue)) !== undefined;

export function intentOf(request: string): Intent {
  if (givesOrder(request) || branchingIn(request)) return "change";
  const isAsking = request.trimEnd().endsWith("?");
  // "Why is it empty? It should hold one" ends on a wish.
  const wishesAfter = !isAsking && speaksOf(request.replace(/^[^?]*(\?|$)/, ""), "complaining");
  if (opensWith(request, "asking") && !wishesAfter) return "question";
  const wishes = speaksOf(request, "complaining") || speaksOf(request, "deleting") || /[-=]>|^s\//.test(request);
  return wishes && !isAsking ? "change" : "unsure";
}

export const givesOrder = (text: string) =>
  text.split(regExpOf("end_of_phrase")).some((phrase) => orderIn(phrase) && !opensWith(phrase, "asking"));

/** The verb that a phrase opens with, if it is an order. */
export const orderIn = (phrase: string) => openingOf(phrase, orders);

export const withoutOrder = (phrase: string) => phrase.replace(orderIn(phrase) ?? "", "");

/** Which kind of step an order's verb asks for, where it says. */
export const verbOf = (phrase: string) =>
  branchingIn(phrase) ? "git" : (Object.keys(cues.verbs) as Verb[]).find((verb) => openingOf(phrase, cues.verbs[verb]));

export const subjectOf = (phrase: string) => regExpOf("subject").exec(phrase)?.[0];

const withoutNumber = (step: string) => step.replace(/^\w+ \d+: /, "");

/** "commit" for "Commit the fix", also when that is given as "Step 2: Commit the fix". */
export function gitActionIn(phrase: string): string | undefined {
  const order = withoutNumber(phrase);
  return branchingIn(order)?.action ?? (verbOf(order) === "git" ? orderIn(order)?.toLowerCase() : undefined);
}

/** The branch that an order is to make, or to switch to. */
export function branchingIn(phrase: string): { action: "branch" | "switch"; name: string } | undefined {
  const nameBy = (cue: string) =>
    opensWith(withoutNumber(phrase), cue) ? regExpOf(cue).exec(phrase)?.groups?.name : undefined;
  const [made, other] = [nameBy("new_branch"), nameBy("other_branch")];
  if (made) return { action: "branch", name: made };
  return other ? { action: "switch", name: other } : undefined;
}

/** The git action that would answer a question about the work in progress or the latest commits. */
export function gitQuestionIn(request: string): "diff" | "log" | undefined {
  if (intentOf(request) !== "question") return undefined;
  if (speaksOf(request.trim(), "own_commits")) return "log";
  return speaksOf(request.trim(), "own_changes") ? "diff" : undefined;
}
