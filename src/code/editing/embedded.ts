import type { Definition } from "../definitions.ts";
import { elementsOf } from "../formats/html.ts";
import { applyEdits, contains, type Span, slice } from "../text.ts";
import { unfenced } from "./reply.ts";
import { readSource, type Source } from "./source.ts";

const ENDINGS: Record<string, string> = { javascript: "js", typescript: "ts", tsx: "tsx", css: "css" };

interface Embedded extends Span {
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

/** Runs an edit on the script or style of an HTML or Vue file that holds `target`. Undefined if none does. */
export async function editEmbedded(
  file: Source,
  target: Definition,
  edit: (block: Source, target: Definition) => Promise<string>,
): Promise<string | undefined> {
  if (!isPage(file) || target.kind === "element") return undefined;
  const block = (await embeddedIn(file)).find((other) => contains(other, target));
  const inner = block?.source.definitions.find(({ head }) => head + block.start === target.head);
  return block && inner && applyEdits(file.text, [{ ...block, text: await edit(block.source, inner) }]);
}

export function isPage({ language }: Pick<Source, "language">): boolean {
  return language === "html" || language === "vue";
}
