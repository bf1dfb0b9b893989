import { Refusal } from "../core/errors.ts";

const word = /[A-Za-z\u0080-\uffff]+/g;
const undecoded = "\ufffd";

/**
 * Encodes new lines for a file that is not UTF-8. Its foreign bytes were shown as U+FFFD, so a word that holds one
 * gets its bytes back from the replaced lines.
 */
export function foreignEncoder(body: Buffer, replaced: Buffer, added: string): (text: string) => Buffer {
  const spellings = new Map<string, string[]>();
  for (const raw of replaced.toString("latin1").match(word) ?? []) {
    const shown = Buffer.from(raw, "latin1").toString();
    const known = spellings.get(shown) ?? [];
    known.push(raw);
    spellings.set(shown, known);
  }
  const uses = new Map<string, number>();
  for (const shown of added.match(word) ?? []) {
    uses.set(shown, (uses.get(shown) ?? 0) + 1);
  }
  // Words that were shown alike but differ in their bytes can be told apart only by their order.
  const spell = new Map(
    [...spellings].map(([shown, raws]): [string, () => string | undefined] => {
      if (new Set(raws).size === 1) return [shown, () => raws[0]];
      raws.reverse();
      return [shown, raws.length === uses.get(shown) ? () => raws.pop() : () => undefined];
    }),
  );
  const partlyUtf8 = /(?<!\P{ASCII})[^\p{ASCII}\ufffd]+(?!\P{ASCII})/u.test(body.toString());
  const rawOf = (shown: string) => {
    const plain = /^[A-Za-z]+$/.test(shown) || (partlyUtf8 && !shown.includes(undecoded));
    const raw = plain ? Buffer.from(shown).toString("latin1") : spell.get(shown)?.();
    if (raw !== undefined) return raw;
    throw new Refusal(
      `This file is not UTF-8, so "${shown}" cannot be written in its encoding. Keep words with ${undecoded} as they are, and write new text in ASCII.`,
    );
  };
  return (text) => Buffer.from(text.replace(word, rawOf), "latin1");
}
