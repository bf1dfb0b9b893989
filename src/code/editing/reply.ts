import { Refusal } from "../../core/errors.ts";
import type { Definition } from "../definitions.ts";
import { grammarOf } from "../grammars.ts";
import { type Use, usesOf } from "../names/uses.ts";
import { withTree } from "../parser.ts";
import { type Fault, faultsOfTree } from "../syntax-errors.ts";
import { contains, lineEnd, lineStart, type Span } from "../text.ts";
import { type Source, sourceOfTree } from "./source.ts";

export interface Reply extends Source {
  /** Set when it could be read only as the inside of a class or an object. */
  membersOnly: boolean;
  fault?: Fault;
}

const FENCE = /^ {0,3}```+(.*)$/m;
const PROSE =
  /^(?:[-*] |\d+\. |#+ |\*\*)?[A-Z][a-z']*[,!:]?(?: [^\s=({;]\S*)(?: \S+)*(?<![;{(),])$|^\**[A-Z][a-z]+[!.:]\**$/gm;
const LEADING_IMPORTS = /^(?:\s*\n|<\?php.*\n|(?:import|using|use|package|#include)\b.*\n|.*\brequire\(.*\n)*/;

/** The code in a reply's fences. The opening fence may have been written for the model, and the closing one cut off. */
export function unfenced(reply: string): string {
  const pieces = reply.split(FENCE);
  if (pieces.length === 1) return reply;
  const [before = "", firstInfo, ...rest] = pieces;
  const startsInside = !firstInfo?.trim() && withoutProse(before).trim() !== "";
  const blocks = startsInside ? [{ info: "", code: before }] : [];
  const fences = startsInside ? rest.slice(1) : pieces.slice(1);
  for (let index = 0; index < fences.length; index += 4)
    blocks.push({ info: fences[index] ?? "", code: fences[index + 1] ?? "" });
  const main = blocks.filter(({ info }) => !/^(bash|sh|shell|console|text|output)\b/.test(info));
  return (main.length > 0 ? main : blocks).map(({ code }) => code.replace(/^\n/, "")).join("\n");
}

export function withoutProse(reply: string): string {
  const isInString = (at: number) => (reply.slice(0, at).match(/"""|'''|`/g)?.length ?? 0) % 2 === 1;
  return reply.replace(PROSE, (line, at) => (isInString(at) ? line : ""));
}

/** Reads code as a small model sends it: fenced or not, among chatter, or a member without its class. */
export async function readReply(file: Source, reply: string, indent = ""): Promise<Reply> {
  const code = withFirstIndent(unfenced(reply), indent);
  const failed: Reply[] = [];
  const texts = [withFirstIndent(reply, indent), code, withoutProse(code), withoutBrokenEnd(withoutProse(code))];
  for (const text of new Set(texts)) {
    const readings = [await read(file, text)];
    for (const frame of grammarOf(file.language)?.memberFrames ?? []) readings.push(await read(file, text, frame));
    readings.sort((a, b) => b.definitions.length - a.definitions.length);
    const sound = readings.find(({ fault, definitions }) => !fault && definitions.length > 0);
    if (sound) return sound;
    if (text === code) failed.push(...readings);
  }
  return failed.find(({ fault }) => !fault) ?? failed[0] ?? read(file, code);
}

export function refuseFault({ fault, text }: Reply): void {
  if (!fault) return;
  const line = text.slice(lineStart(text, fault.at), lineEnd(text, fault.at)).trim().slice(0, 80);
  throw new Refusal(`The code does not parse (${fault.message.replace(/:.*/, "")}) at: ${line}\nSend it again, whole.`);
}

async function read(file: Source, code: string, [before, after] = ["", ""]): Promise<Reply> {
  const framesMembers = before.includes("Frame");
  const imports = framesMembers && file.language !== "php" ? (LEADING_IMPORTS.exec(code)?.[0] ?? "") : "";
  const rest = code.slice(imports.length);
  const text = `${imports}${before}${before ? rest.replace(/^\s*<\?php/, "") : rest}${after}\n`;
  return withTree(file.language, text, (root) => {
    const source = sourceOfTree({ path: file.path, text }, file.language, root);
    const definitions = framesMembers ? source.definitions.flatMap(outOfFrame) : source.definitions;
    return {
      ...source,
      definitions,
      membersOnly: framesMembers,
      fault: faultsOfTree(file.language, root, text, true)[0],
    };
  });
}

function outOfFrame(definition: Definition): Definition[] {
  const bare = (symbol: string | undefined) => symbol?.replace(/^Frame(\.|$)/, "") || undefined;
  const symbol = bare(definition.symbol);
  return symbol ? [{ ...definition, symbol, parent: bare(definition.parent) }] : [];
}

/** Trimming a reply takes the indentation from its first line only. */
function withFirstIndent(code: string, indent: string): string {
  const [first = "", second = "", ...rest] = code.split("\n").filter((line) => line.trim());
  if (!indent || /^\s/.test(first) || !second.startsWith(indent) || /^([)}\]]|end$)/m.test(code)) return code;
  const isLevel = (line: string) =>
    line.startsWith(indent) && /^([)}]|end$|(async )?def )/.test(line.slice(indent.length));
  const wasTrimmed = first.endsWith(":") ? /^\s/.test(second.slice(indent.length)) : [second, ...rest].some(isLevel);
  return wasTrimmed ? indent + code.trimStart() : code;
}

/** A reply that ran out of tokens in its examples still holds good definitions. */
function withoutBrokenEnd(code: string): string {
  const examples = /\n\n(?:(?:#|\/\/) *(?:example|usage|test)|print\(|console\.log|if __name__)/i.exec(code);
  return examples && !/^(def|class|function|export|func|fn) /m.test(code.slice(examples.index))
    ? code.slice(0, examples.index)
    : code;
}

/** How the given definitions of a reply use a word, leaving out their own variables of that name. */
export function usesWithin(reply: Source, definitions: Span[], word: string): Promise<Use[]> {
  return withTree(reply.language, reply.text, (root) =>
    usesOf(word, reply.language, root, reply.text).filter(
      (use) =>
        (use.role === "name" || use.role === "member") &&
        definitions.some((definition) => contains(definition, use) && !(use.scope && contains(definition, use.scope))),
    ),
  );
}

const CHATTER_COMMENT =
  /^\W*([\w./-]+\.\w{1,4}\W*$|(file(name)?:|updated|modified|fixed|corrected|revised|here|example|your code)|.*\b(existing|rest of|other|previous) (code|methods|functions))/i;

/** A definition in a reply, without a comment above it that only addresses the reader of the reply. */
export function withoutChatter(reply: Source, definition: Definition): Definition {
  const { doc } = definition;
  if (!doc || !CHATTER_COMMENT.test(reply.text.slice(doc.start, doc.end)) || reply.text.startsWith("/**", doc.start))
    return definition;
  return { ...definition, start: doc.end + reply.text.slice(doc.end).search(/\S/), doc: undefined };
}
