import type { Definition } from "../definitions.ts";
import { applyEdits, contains } from "../text.ts";
import type { Source } from "./source.ts";

/** Runs an edit on the script or style of an HTML or Vue file that holds `target`. Undefined if none does. */
export async function editEmbedded(
  file: Source,
  target: Definition,
  edit: (block: Source, target: Definition) => Promise<string>,
): Promise<string | undefined> {
  if (!isPage(file) || target.kind === "element") return undefined;
  const { embeddedIn } = await import("./markup.ts");
  const block = (await embeddedIn(file)).find((other) => contains(other, target));
  const inner = block?.source.definitions.find(({ head }) => head + block.start === target.head);
  return block && inner && applyEdits(file.text, [{ ...block, text: await edit(block.source, inner) }]);
}

export function isPage({ language }: Pick<Source, "language">): boolean {
  return language === "html" || language === "vue";
}
