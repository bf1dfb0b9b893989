import type { Definition } from "../../code/definitions.ts";
import { isEcmaScript } from "../../code/grammars.ts";
import { isTestFile, languageOf } from "../../code/language.ts";
import { showDefinition, showOutline } from "../../code/show.ts";
import { escapeRegExp, mentions, slice } from "../../code/text.ts";
import { isAside, isCalled, isDeclarations } from "../../context/aim/wish.ts";
import { regExpOf } from "../../context/cues.ts";
import { codeBlock, fits } from "../../context/excerpt.ts";
import { withoutOrder } from "../../context/intent.ts";
import { callsIn } from "../../context/leads.ts";
import { problem, say } from "../../context/prompts.ts";
import { Refusal } from "../../core/errors.ts";
import { rank } from "../../ranking/rank.ts";
import { wordsOf } from "../../ranking/words.ts";
import type { Task } from "../context.ts";
import type { Brief, Commission } from "./commission.ts";
import type { Addition } from "./commission-add.ts";
import { headLike, plainHead, withParameters } from "./heads.ts";
import { ownerAt } from "./neighbour.ts";

const patternTokens = 130;
/** Shown a long test, a small model copies its set-up and assertions into the new one. */
const testPatternTokens = 70;
const mostCallable = 3;

/** Asks for a new definition, with a short neighbour as its pattern, and begins it the way that neighbour begins. */
export async function commissionDefinition(
  task: Task,
  addition: Addition,
  brief: Brief,
  draw: number,
): Promise<Commission> {
  const { file, name = "", near, definitions } = addition;
  const { path } = file;
  const { request } = task;
  const { small } = task.model.traits;
  const owner = ownerAt(near, definitions);
  const isConstant = /^[A-Z][A-Z\d_]+$|^Err[A-Z]/.test(name) || isCalled(request, name, "constants");
  const siblings = definitions.filter(
    (each) => (each.parent ?? each.owner) === owner?.symbol && each.kind === (isConstant ? "value" : "function"),
  );
  const pattern = await patternAmong(siblings, addition, owner ? request : "");

  const isSpoken = (word: string) => mentions(withoutOrder(request).replace(regExpOf("adding_one", "gi"), ""), word);
  const subjects = isTestFile(path) ? callsIn(pattern?.text ?? "") : pattern ? [pattern.definition] : [];
  // A free function needs no pattern unless the request names one, and a small model would build on it.
  const isGuide =
    Boolean(owner || isConstant || pattern?.definition.titled) ||
    isDeclarations(path) ||
    subjects.some(({ name }) => isSpoken(name));
  const callable =
    isConstant || isAside(path)
      ? []
      : siblings.filter((each) => wordsOf(each.name).length > 0 && isSpoken(each.name)).slice(0, mostCallable);
  // Shown a function, a small model copies it. If that fails, it is shown only how to call it.
  const shown = isGuide && !(small && draw % 2 === 1 && callable.length > 0) ? pattern : undefined;
  const signatures = shown ? [] : await Promise.all(callable.map((each) => showOutline(file, each)));
  // With no test short enough to show, a model writes for whichever framework it knows best.
  const isUnguidedTest = !shown && isTestFile(path) && isEcmaScript(languageOf(path)?.name ?? "");
  const assertion = isUnguidedTest && /^\s*((?:assert|expect|t)[.(].{0,120}\);?)$/m.exec(file.text)?.[1];
  const opener = isUnguidedTest && small ? /(?<=^\s*)(?:it|test)\(/m.exec(file.text)?.[0] : undefined;
  const prompt = [
    shown && say("pattern", { path, code: codeBlock(path, shown.text) }),
    signatures.length > 0 && say("callable", { signatures: signatures.join("\n") }),
    assertion && say("asserting", { assertion }),
    owner && fieldsOf(owner, file.text, request),
    say("add", { task: brief.task, path, note: unqualified(brief.note, name), symbol: name || "part" }),
  ];

  const mayBegin = small && name !== "" && !/(Error|Exception)$/.test(name);
  const isFunction =
    !owner &&
    !isConstant &&
    (!isAside(path) || (/^test/i.test(name) && /\.(py|go)$/.test(path))) &&
    !isCalled(request, name, "types");
  const alike = pattern && headLike(pattern.text, pattern.definition, name);
  // A bare name would begin an assignment.
  const isPlain = isFunction && (!pattern || alike === name);
  const head = mayBegin ? (isPlain ? plainHead(path, name) : alike) : undefined;
  const wholeHead = () => {
    if (head?.startsWith("def ") && isCalled(request, name, "properties")) return `@property\n${head}`;
    // With no pattern to follow, a Python test's parameters would be fixtures that do not exist.
    if (!shown && head?.startsWith("def test")) return `${head}():`;
    return withParameters(head, request, owner !== undefined, path);
  };
  return {
    prompt: prompt.filter(Boolean).join("\n"),
    // An empty line ends a constant or a declaration, which has no body either.
    stops: isDeclarations(path) ? ["\n\n", " {\n"] : isConstant ? ["\n\n"] : undefined,
    head: opener ?? wholeHead(),
    toCall(code) {
      const isNamed = !small || isTestFile(path) || !mentions(request, name) || mentions(code, name);
      if (!isNamed) throw new Refusal(problem("misnamed", { name }));
      return { name: "add", args: { path, new: code, near } };
    },
  };
}

/** The likeliest short sibling. For a method, the one that does the most similar thing shows how the class keeps its data. */
async function patternAmong(siblings: Definition[], { file, near }: Addition, words: string) {
  const latest = siblings.slice(-60);
  const byWords = rank(words, latest, (each) => ({ name: each.name, text: slice(file.text, each) }));
  const likeliest = [
    ...siblings.filter(({ symbol }) => symbol === near),
    ...byWords.slice(0, 2).map(({ item }) => item),
  ];
  for (const definition of new Set([...likeliest, ...latest.toReversed()])) {
    const text = await showDefinition(file, definition);
    const isPlain = !/^_|^constructor$/.test(definition.name) && !/^@(class|static)method/.test(text);
    const room = isTestFile(file.path) ? testPatternTokens : patternTokens * (likeliest.includes(definition) ? 1.6 : 1);
    if (isPlain && fits(text, room)) return { definition, text };
  }
  return undefined;
}

/** A test calls `text.slug()` from outside. A small model would write that into the package itself. */
function unqualified(note: string, name: string): string {
  const [, owner] =
    new RegExp(`(?:undefined: |module '|in crate \`)([a-z]\\w*)(?:\\.${escapeRegExp(name)}|['\`])`).exec(note) ?? [];
  return owner ? note.replace(new RegExp(`\\b${owner}(?:\\.|::)(?=\\w+\\()`, "g"), "") : note;
}

/** A class's fields, with a line that reads each one that the request names: a name alone does not tell its type. */
function fieldsOf({ name, start, end }: Definition, text: string, request: string): string | undefined {
  const body = text.slice(start, end);
  const fields = [...new Set(body.match(/\b(?:this|self)\.\w+(?= = )/g))];
  const reading = body.split("\n").filter((line) => /\b(if|return)\b/.test(line));
  const uses = fields
    .filter((field) => mentions(request, field.slice(5)))
    .flatMap((field) => reading.find((line) => mentions(line, field))?.trim() ?? []);
  return fields.length > 0
    ? [say("fields", { owner: name, fields: fields.join(", ") }), ...uses].join("\n")
    : undefined;
}
