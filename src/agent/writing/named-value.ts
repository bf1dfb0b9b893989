import { isCommentLine } from "../../code/comments.ts";
import { applyEdits, lineStart } from "../../code/text.ts";
import { capitalised } from "../../context/aim/release-note.ts";
import { spellsOut } from "../../context/aim/wish.ts";
import { proseOf, withoutSparing } from "../../context/clauses.ts";
import { regExpOf, speaksOf } from "../../context/cues.ts";
import { orderIn } from "../../context/intent.ts";

const number = /(?<![\w.-])\d(?:[\d_]|\.\d)*(?![\w-]|\.\w)/g;
/** `highWaterMark: 16`, `"lines": 86`, `max_size: int = 3`. */
const setting =
  /([A-Za-z_][\w-]*)["']?(?:: ?\w+(?= ?=))? *(?::=|[:=]) *(\d[\d_]*(?:\.\d+)?|\[[^\]\n]*\]|"[^"\n]*"|'[^'\n]*'|[Tt]rue|[Ff]alse)(?= *(?:[,;)}#]|\/\/|$))/dgm;

/** The code with a new value for the one name that the words spell out: "raise the high water mark to 64". */
export function withNamedValue(code: string, clause: string): string | undefined {
  const prose = withoutSparing(proseOf(clause));
  const [bare] = prose.match(regExpOf("bare_text", "")) ?? [];
  const [next, other] = new Set(prose.match(regExpOf("literal_value", "g")) ?? (bare ? [bare] : prose.match(number)));
  if (!next || other || ["wrong_result", "adding"].some((cue) => speaksOf(prose, cue))) return undefined;
  const isAlone = prose.split(regExpOf("joint", "")).filter(orderIn).length < 2;
  if (!isAlone || speaksOf(prose, "with_unit", { name: next }) || speaksOf(prose, "by_amount", { name: next }))
    return undefined;
  const [only, second] = [...code.matchAll(setting)].filter(
    ({ 1: name = "", index }) => spellsOut(prose, name) && !isCommentLine(code.slice(lineStart(code, index), index)),
  );
  const [start = 0, end = 0] = only?.indices?.[2] ?? [];
  const old = only?.[2] ?? "";
  const [quote] = (next === bare && /^["']/.exec(old)) || [];
  if (quote && !second) return applyEdits(code, [{ start, end, text: quote + next + quote }]);
  const isAlike =
    next !== bare && [/^\d/, /^\[/, /^"/, /^'/, /^[tf]/i].some((kind) => kind.test(old) && kind.test(next));
  const text = /^[TF]/.test(old) ? capitalised(next) : next;
  return isAlike && !second && old !== text ? applyEdits(code, [{ start, end, text }]) : undefined;
}
