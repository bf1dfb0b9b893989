import { cues, hintsAt, holds, orderIn, qualifies, speaksOf, type Verb, verbOf } from "./intent.ts";

/** One thing that a request asks for. */
export interface Clause {
  text: string;
  verb?: Verb;
  /** For one that only adds a place, as "and in the Dockerfile" does: the clause that says what to do there. */
  echoes?: string;
}

const mostClauses = 6;
const joints = /((?<=[.?!])\s+|\s*\n\s*|,? (?:and then|and also|and|then|plus) |[,;:] | [-–—] )/;
const pasted = /```[\s\S]*?```|^(?:\s{2}|\t|>>> |\$ |Traceback |[\w.]*(?:Error|Exception)\b.*: |\S+:\d+:).*$/gm;
const namesFile =
  /\w\.(?:md|rst|txt|json|toml|ya?ml|cfg|ini|css|html|py|[cm]?[jt]sx?|go|rs)\b(?!\()|\b(?:readme|dockerfile|makefile|pyproject)\b/i;
const opensWithName = /^(?:the )?(?:`|\w+[_(]|[A-Za-z][a-z]+[A-Z])/;
const looksAfterCallers =
  /^\W*\w+( (it|this|that|them)| (\w+ ){0,2}(imports?|references|callers?|call sites|uses|usages)\b.*)?\W*$/;

/** What the user wrote, without what they pasted. */
export const proseOf = (request: string) => request.replace(pasted, "").trim();

const speaksOfPlace = (text: string) =>
  namesFile.test(text) || speaksOf(text, "writing_tests") || cues.files.some(({ words }) => holds(text, words));

/**
 * Splits "raise the limit and note it in the README" into its wishes, so that none is overlooked.
 * Every word goes with one of them, and a request with one wish is one clause.
 */
export function clausesOf(request: string): Clause[] {
  const clauses: (Clause & { isOrder: boolean })[] = [];
  const pieces = proseOf(request).split(joints);
  for (let index = 0; index < pieces.length; index += 2) {
    const [joint = "", piece = ""] = [pieces[index - 1], pieces[index]];
    const last = clauses.at(-1);
    const isOrder = orderIn(piece) !== undefined;
    if (last && !isOrder && isSecondObject(joint, piece, last)) {
      clauses.push({
        ...last,
        text: `${orderIn(last.text) ?? "change"} ${piece}`,
        echoes: /^an? /.test(piece) ? undefined : (last.echoes ?? last.text),
      });
    } else if (!last || opensClause(joint, piece, last)) clauses.push({ text: piece, verb: verbOf(piece), isOrder });
    else {
      last.text += joint + piece;
      if (isOrder && !last.isOrder && !describes(joint, last)) Object.assign(last, { verb: verbOf(piece), isOrder });
    }
  }
  if (clauses.length === 1 || clauses.length > mostClauses) return [{ text: request, verb: clauses[0]?.verb }];
  const rest = request.match(pasted) ?? [];
  return clauses.map(({ text, verb, echoes }, index) => ({
    text: index > 0 ? text : [text, ...rest].join("\n"),
    verb,
    echoes,
  }));
}

function opensClause(joint: string, piece: string, last: Clause & { isOrder: boolean }): boolean {
  if (speaksOf(piece, "sparing") || (verbOf(piece) !== "git" && looksAfterCallers.test(piece))) return false;
  // "And put it in the README" implies a wish before it, however that was worded.
  const isFurther = /and|then|plus/.test(joint) || /^(also|and|then|plus)\b|\b(too|as well)\W*$/i.test(piece);
  if (!orderIn(piece)) return last.isOrder && speaksOfPlace(piece) && /\b(too|as well|also|needs?)\b/i.test(piece);
  if (!last.isOrder && !(isFurther && (speaksOfPlace(piece) || hintsAt(last.text, "add")))) return false;
  if (verbOf(piece) === "git") return !describes(joint, last) || /^commit\b/i.test(piece);
  const putsToUse =
    /and|then/.test(joint) &&
    last.verb === "add" &&
    /^(?:have \S+ )?\w+ (?:it|that) (?:as|in|on|when|for|at)\b/.test(piece) &&
    !/\b(that|which)\b/.test(last.text);
  return putsToUse || (speaksOfPlace(piece) && joint !== ": ") || !(describes(joint, last) || qualifies(piece));
}

/** After a colon, or once a new thing is being described, an order says what that thing does. */
const describes = (joint: string, { text, verb, isOrder }: Clause & { isOrder: boolean }) =>
  (joint === ": " && isOrder) || (verb === "add" && /\b(that|which|should)\b|: /.test(text));

/** In "remove a and its test", the verb serves twice. */
function isSecondObject(joint: string, piece: string, last: Clause & { isOrder: boolean }): boolean {
  if (!last.isOrder || speaksOf(piece, "sparing")) return false;
  if (speaksOfPlace(piece) && /^(\S+ ){1,4}(too|as well)\W*$/.test(piece)) return true;
  if (!/and|plus/.test(joint)) return false;
  const opening = piece.split(" ").slice(0, 4).join(" ");
  if (last.verb === "add" && speaksOf(opening, "tests")) return true;
  if (last.verb === "add" && /^an? \W?\w+\(/.test(piece) && speaksOf(opening, "parts")) return true;
  if (describes(joint, last) || last.verb === "move" || last.verb === "delete") return false;
  if (/^(to|in) the /.test(piece) || (/\bboth in\b/.test(last.text) && !last.echoes)) return true;
  if (/\b(put|place)\b/i.test(last.text) && namesFile.test(last.text)) return false;
  return namesFile.test(opening) || (last.verb === "rename" && opensWithName.test(piece));
}
