import { dropFiller } from "../context/rulesets.ts";

const callBegins = /(?:```\w*\s*)?(?:\[?\s*\{\s*"(?:name|tool|function|action|steps|type)"|<(?:tool|function))/;
const callMayBegin = /(?:`{3}\w*\s*(?:\[\s*)?|\[\s*)?(?:\{\s*(?:"\w*)?|<\w*)$|`{3}\w*\s*\[?\s*$|\[\s*$/;
const lastSentence = /[^.!?\n]*[.!?]*\s*$/;

/**
 * Passes on the part of a streaming reply that is meant for reading. It runs a sentence behind, so that neither a
 * call written as text nor a closing pleasantry reaches the screen.
 */
export class ProseFilter {
  private text = "";
  private shown = "";
  private inCall = false;

  constructor(private readonly onProse: (text: string) => void) {}

  write(text: string): void {
    this.text += text;
    this.inCall ||= callBegins.test(this.text.slice(-text.length - 80));
    if (this.inCall || !/[.!?\n]/.test(this.text.slice(-text.length - 1))) return;
    const settled = cutAt(cutAt(this.text, callMayBegin), lastSentence);
    // The mark stands for what is still to come, since a reply of nothing but filler is left whole.
    this.show(dropFiller(dropFiller(`${settled} \0`).slice(0, -1)));
  }

  end(): void {
    this.show(dropFiller(cutAt(this.text, callBegins)));
  }

  private show(prose: string): void {
    if (prose.length <= this.shown.length || !prose.startsWith(this.shown)) return;
    this.onProse(prose.slice(this.shown.length));
    this.shown = prose;
  }
}

/** Looks only at the end of a long text, so that a reply costs time in proportion to its length. */
function cutAt(text: string, pattern: RegExp): string {
  const from = pattern.source.endsWith("$") ? Math.max(0, text.length - 160) : 0;
  const index = text.slice(from).search(pattern);
  return index < 0 ? text : text.slice(0, from + index);
}
