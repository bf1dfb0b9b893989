import { orderIn, qualifies, speaksOf, type Verb, verbOf } from "./intent.ts";

/** One thing that a request asks for. */
export interface Clause {
  text: string;
  verb?: Verb;
}

const mostClauses = 6;
const joints = /(,? (?:and then|and also|and|then|plus) |[,;:] )/;
const namesFile = /\w\.[a-z]{1,5}\b(?!\()|\breadme\b|\bchangelog\b/i;
const opensWithName = /^(?:the )?(?:`|\w+[_(]|[A-Za-z][a-z]+[A-Z])/;

/**
 * Splits "raise the limit and note it in the README" into its orders, so that none is overlooked.
 * A request with one order, or none, is one clause, with all its words.
 */
export function clausesOf(request: string): Clause[] {
  const sentences = request.replace(/```[\s\S]*?```/g, "").split(/(?<=[.?!])\s+|\n/);
  const clauses = sentences.filter((sentence) => !/^(\s{2}|\t)/.test(sentence)).flatMap(ordersIn);
  // "Fix it" adds nothing to what went before.
  const telling = clauses
    .filter(
      ({ text, verb }) =>
        verb === "git" ||
        !/^\W*\w+( (it|this|that|them|(the |all |its )?(imports|references|callers|uses|usages)\b.*))?\W*$/.test(text),
    )
    .filter(({ text }, index) => index === 0 || !qualifies(text));
  if (telling.length > 1 && telling.length <= mostClauses) return telling;
  return [{ text: request, verb: telling.length === 1 ? telling[0]?.verb : undefined }];
}

function ordersIn(sentence: string): Clause[] {
  const clauses: Clause[] = [];
  const parts = sentence.split(joints);
  for (let index = 0; index < parts.length; index += 2) {
    const [joint = "", part = ""] = [parts[index - 1], parts[index]];
    const last = clauses.at(-1);
    // After a colon, or once a new thing is being described, an order says what that thing does.
    const describes = last && (joint === ": " || (last.verb === "add" && /\b(that|which|should)\b|: /.test(last.text)));
    if (last && /and|plus/.test(joint) && !orderIn(part) && isSecondObject(part, last, Boolean(describes))) {
      clauses.push({ text: `${orderIn(last.text)} ${part}`, verb: last.verb });
    } else if (
      orderIn(part) &&
      (!describes || verbOf(part) === "git" || namesFile.test(part) || speaksOf(part, "tests"))
    ) {
      clauses.push({ text: part, verb: verbOf(part) });
    } else if (last) {
      last.text += joint + part;
    }
  }
  return clauses;
}

/** In "remove a and its test", the verb serves twice. */
function isSecondObject(part: string, { verb }: Clause, describes: boolean): boolean {
  if (speaksOf(part.split(" ").slice(0, 4).join(" "), "tests")) return true;
  if (describes) return false;
  return (
    namesFile.test(part.split(" ").slice(0, 3).join(" ")) ||
    ((verb === "delete" || verb === "rename") && opensWithName.test(part))
  );
}
