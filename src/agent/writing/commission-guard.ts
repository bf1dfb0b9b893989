import { codeLinesOf } from "../../code/comments.ts";
import type { Definition } from "../../code/definitions.ts";
import { languageOf } from "../../code/language.ts";
import { applyEdits, indentAt, insertion, lineEnd, lineStart, mentions } from "../../code/text.ts";
import { regExpOf, speaksOf } from "../../context/cues.ts";
import { problem, say } from "../../context/prompts.ts";
import type { TextFile } from "../../core/change.ts";
import { Refusal } from "../../core/errors.ts";
import { outdented } from "./blocks.ts";
import type { Brief, Commission } from "./commission.ts";

/** A shorter function is quickly written again whole. */
const leastLines = 7;

/**
 * Asks only for an `if` at the top of a function that is to turn an argument away. Given the whole of a long function,
 * a small model changes some other line.
 */
export function commissionGuard(file: TextFile, definition: Definition, brief: Brief): Commission | undefined {
  const { path, text } = file;
  const { kind, head, body, docstring, end } = definition;
  if (kind !== "function" || !body || codeLinesOf(text.slice(docstring?.end ?? body.start, end)).length < leastLines)
    return undefined;
  const isIndented = languageOf(path)?.name === "python";
  const signatureEnd = isIndented ? lineStart(text, body.start) - 1 : lineEnd(text, body.start);
  const signature = outdented(text.slice(lineStart(text, head), signatureEnd).trimEnd()).code;
  if (!signature.endsWith(isIndented ? ":" : "{") || !isAboutArgument(brief.clause, signature)) return undefined;

  const at = (isIndented && docstring ? lineEnd(text, docstring.end) : signatureEnd) + 1;
  const margin = indentAt(text, at + text.slice(at).search(/\S/));
  const step = margin.slice(indentAt(text, head).length);
  const opening = `${signature}\n${step}if`;
  return {
    prompt: say("guard", { ...brief, symbol: definition.name }),
    head: opening,
    isFragment: true,
    stops: ["\n\n", ...(isIndented ? ["return", "else", "elif", "if"] : ["}"]).map((word) => `\n${step}${word}`)],
    toCall(draft) {
      const [condition = "", ...rest] = `if${draft.slice(opening.length)}`.split("\n");
      const length = rest.findIndex((line) => !line.startsWith(step + step));
      const inside = rest.slice(0, length < 0 ? undefined : length).map((line) => line.slice(step.length));
      const lines = [condition, ...inside, ...(condition.trimEnd().endsWith("{") ? ["}"] : [])];
      if (!leaves.test(lines.join("\n"))) throw new Refusal(problem("no_code"));
      const guard = `${lines.map((line) => margin + line).join("\n")}\n`;
      return { name: "edit", args: { path, old: text, new: applyEdits(text, [insertion(at, guard)]) } };
    },
  };
}

const leaves = /\b(?:return|raise|throw|panic)\b/;

function isAboutArgument(clause: string, signature: string): boolean {
  const { before = "", after = "" } = regExpOf("guarding").exec(clause)?.groups ?? {};
  const condition = before + after;
  const parameters = signature.slice(signature.indexOf("(")).match(/(?<=[(,]\s*\**)[A-Za-z_$][\w$]+/g) ?? [];
  const isOfArgument = speaksOf(condition, "arguments") || parameters.some((name) => mentions(condition, name));
  return isOfArgument && speaksOf(condition, "bad_values");
}
