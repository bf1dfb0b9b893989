import { Refusal } from "../../core/errors.ts";
import { type Definition, matchDefinitions } from "../definitions.ts";
import { elementsOf } from "../formats/html.ts";
import { faultsIn } from "../syntax-errors.ts";
import { applyEdits, contains, indentAt, type Span, skipSpace, skipSpaceBack, slice } from "../text.ts";
import { alreadyThere } from "./add-code.ts";
import { blockOf, inPlaceOf, plainBlock } from "./indent.ts";
import { insertAt } from "./layout.ts";
import { unfenced, withoutProse } from "./reply.ts";
import { membersOf, parentOf, pathOf, readSource, rewritten, type Source } from "./source.ts";

const ENDINGS: Record<string, string> = { javascript: "js", typescript: "ts", tsx: "tsx", css: "css" };

export interface Embedded extends Span {
  source: Source;
}

/** The scripts and styles of an HTML or Vue file, each as a file of its own. */
export async function embeddedIn({ path, text }: Pick<Source, "path" | "text">): Promise<Embedded[]> {
  const blocks: Embedded[] = [];
  for (const { language, content, attributes } of elementsOf(text)) {
    if (!language || attributes.src) continue;
    const start = content.start + (text[content.start] === "\n" ? 1 : 0);
    const span = { start, end: content.end };
    blocks.push({
      ...span,
      source: await readSource({ path: `${path}.${ENDINGS[language]}`, text: slice(text, span) }),
    });
  }
  return blocks;
}

/** The code of a reply that wraps it in a script or style tag. */
export function withoutBlockTags(answer: string, language: string): string {
  const block = elementsOf(answer).find(
    (element) => element.language && (element.language === "css") === (language === "css"),
  );
  return block && /^\s*</.test(unfenced(answer)) ? slice(answer, block.content) : answer;
}

async function readRules(file: Source, answer: string): Promise<Source> {
  const code = unfenced(answer);
  const reply = await rewritten(file, code.includes("{") ? withoutProse(code) : code);
  const unclosed = code.split("{").length !== code.split("}").length;
  if (unclosed && (await faultsIn("css", code))?.length)
    throw new Refusal("The braces do not match. Send the whole rule again.");
  return reply;
}

export async function replaceRule(file: Source, target: Definition, answer: string): Promise<string> {
  const reply = await readRules(file, answer);
  const fresh = membersOf(reply, undefined).filter(
    ({ name }) => !file.definitions.some((other) => other.name === name),
  );
  const chosen =
    reply.definitions.find((rule) => pathOf(rule) === pathOf(target)) ??
    reply.definitions.find(({ name }) => name === target.name) ??
    (fresh.length === 1 ? fresh[0] : undefined);
  if (!chosen && target.body && /^\s*[\w-]+\s*:[^{}]*$/.test(reply.text)) {
    return replaceContent(file, { start: target.body.start + 1, end: target.body.end - 1 }, reply.text);
  }
  if (!chosen) throw new Refusal(`The reply holds no rule ${target.name}. Send that whole rule.`);
  const added = fresh
    .filter((rule) => !contains(rule, chosen))
    .flatMap((rule) => insertAt(file, { after: target }, blockOf(reply, rule), "rule"));
  return applyEdits(file.text, [{ ...target, text: inPlaceOf(file, target, blockOf(reply, chosen)) }, ...added]);
}

export async function addRule(file: Source, answer: string, near = ""): Promise<string> {
  const reply = await readRules(file, answer);
  const [named] = near ? matchDefinitions(file.definitions, near) : [];
  const twinOf = (rule: Definition) => file.definitions.find((other) => pathOf(other) === pathOf(rule));
  const fresh = reply.definitions.filter((rule) => {
    const parent = parentOf(reply, rule);
    return !twinOf(rule) && (!parent || twinOf(parent));
  });
  const repeated = reply.definitions.at(-1);
  if (fresh.length === 0)
    throw repeated
      ? alreadyThere(file, repeated.symbol)
      : new Refusal("The reply holds no rule. Send the whole new rule.");
  const edits = fresh.flatMap((rule) => {
    const wrapper = parentOf(reply, rule);
    const inside = wrapper && twinOf(wrapper);
    const after = inside ? membersOf(file, inside).at(-1) : (named ?? membersOf(file, undefined).at(-1));
    return insertAt(file, { after, inside }, blockOf(reply, rule), "rule");
  });
  return applyEdits(file.text, edits);
}

function tagOf(text: string, { start }: Span): string | undefined {
  return /^<([\w-]+)/.exec(text.slice(start, start + 40))?.[1]?.toLowerCase();
}

function markupIn(answer: string): string {
  const code = answer.trimStart().startsWith("<") && answer.trimEnd().endsWith(">") ? answer : unfenced(answer);
  return /^\s*</m.test(code) ? code.replace(/^[^<\n]*:\n/, "") : code;
}

export async function replaceElement(file: Source, target: Definition, answer: string): Promise<string> {
  const reply = await rewritten(file, markupIn(answer));
  const tag = tagOf(file.text, target);
  const tops = elementsOf(reply.text).filter(({ depth }) => depth === 0);
  const namesakes = reply.definitions.filter(({ name }) => name === target.name);
  const isHeading = (name = "") => /^h\d$/.test(name);
  const chosen =
    (namesakes.length > 1 && tops.length === 1 && tops[0]?.tag !== tag
      ? namesakes.find(({ symbol }) => symbol === target.symbol)
      : undefined) ??
    namesakes[0] ??
    tops.find((top) => top.tag === tag || (isHeading(top.tag) && isHeading(tag)));
  if (chosen) return applyEdits(file.text, [{ ...target, text: inPlaceOf(file, target, blockOf(reply, chosen)) }]);
  if (!target.body || !reply.text.trim() || tops.some((top) => /^(html|head|body)$/.test(top.tag))) {
    throw new Refusal(`The reply holds no ${target.name}. Send that whole element.`);
  }
  return replaceContent(file, target.body, reply.text);
}

function replaceContent(file: Source, body: Span, content: string): string {
  const start = Math.min(skipSpace(file.text, body.start), body.end);
  const span = { start, end: Math.max(start, skipSpaceBack(file.text, body.end)) };
  return applyEdits(file.text, [{ ...span, text: inPlaceOf(file, span, plainBlock(content)) }]);
}

const CONTAINERS = /^(head|body|main|nav|header|footer|aside|form|table|ul|ol|div|section|template)$/;
const HEAD_TAGS = /^(meta|link|title|style|base)$/;

export async function addElement(file: Source, answer: string, near = ""): Promise<string> {
  const code = markupIn(answer);
  const elements = elementsOf(file.text);
  const known = new Set(elements.map((element) => slice(file.text, element).replace(/\s/g, "")));
  const twinOf = ({ tag, attributes: { id } }: (typeof elements)[number]) =>
    elements.find((other) =>
      id ? other.attributes.id === id : /^(html|head|body|main|title|template)$/.test(tag) && other.tag === tag,
    );
  const offered = elementsOf(code);
  const fresh: typeof elements = [];
  const repeats = offered.filter((element) => known.has(slice(code, element).replace(/\s/g, "")));
  for (const element of offered) {
    if (!twinOf(element) && ![...fresh, ...repeats].some((outer) => contains(outer, element))) fresh.push(element);
  }
  const [first] = offered;
  if (fresh.length === 0)
    throw first
      ? alreadyThere(file, first.attributes.id ? `#${first.attributes.id}` : first.tag)
      : new Refusal("The reply holds no element. Send the whole new element.");

  const [named] = near ? matchDefinitions(file.definitions, near) : [];
  const edits = fresh.flatMap((element) => {
    const wrapper = offered.findLast((outer) => outer !== element && contains(outer, element));
    const isBlock = file.language === "vue" && element.language !== undefined;
    const usual = elements.find(({ tag }) =>
      HEAD_TAGS.test(element.tag) ? tag === "head" : tag === "body" || tag === "template",
    );
    const anchor = isBlock
      ? undefined
      : ((wrapper && twinOf(wrapper)) ?? elements.find(({ start }) => start === named?.start) ?? usual);
    const block = plainBlock(indentAt(code, element.start) + slice(code, element));
    if (!anchor) return insertAt(file, {}, block, "element");
    const isPeer =
      !wrapper &&
      (anchor.tag === element.tag ||
        (/^(header|nav|main|footer|section)$/.test(element.tag) && !/^(body|main|template)$/.test(anchor.tag)));
    const goesInside = CONTAINERS.test(anchor.tag) && !isPeer;
    // New content comes before the scripts and the footer that close a page.
    const children = goesInside
      ? elements.filter((child) => child.depth === anchor.depth + 1 && contains(anchor, child))
      : [anchor];
    const after = children.findLast(
      ({ tag }) => !goesInside || element.tag === "script" || !/^(script|footer)$/.test(tag),
    );
    const asPlace = ({ start, end }: Span) => ({ start, end, kind: "element" as const });
    return insertAt(file, after ? { after: asPlace(after) } : { inside: asPlace(anchor) }, block, "element");
  });
  return applyEdits(file.text, edits);
}
