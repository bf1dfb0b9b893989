import type { TextFile } from "../core/change.ts";
import { type Definition, pickDefinition } from "./definitions.ts";
import { replaceElement } from "./editing/elements.ts";
import { editEmbedded, withoutBlockTags } from "./editing/embedded.ts";
import { replaceCode } from "./editing/replace-code.ts";
import { replaceKey } from "./editing/replace-key.ts";
import { replaceRule } from "./editing/rules.ts";
import { replaceSection } from "./editing/sections.ts";
import { readSource, type Source } from "./editing/source.ts";
import { languageOf } from "./language.ts";

/** The file's text with one definition replaced by what a model's reply holds for it. */
export async function replaceDefinition(file: TextFile, symbol: string, reply: string): Promise<string> {
  const source = await readSource(file);
  const target = pickDefinition(source.definitions, symbol, file.path);
  const answer = reply.replaceAll("\r\n", "\n");
  const inBlock = (block: Source, inner: Definition) => replace(block, inner, withoutBlockTags(answer, block.language));
  return (await editEmbedded(source, target, inBlock)) ?? replace(source, target, answer);
}

function replace(file: Source, target: Definition, answer: string): Promise<string> {
  if (target.kind === "element") return replaceElement(file, target, answer);
  if (target.kind === "rule") return replaceRule(file, target, answer);
  const kind = languageOf(file.path)?.kind;
  return (kind === "docs" ? replaceSection : kind === "data" ? replaceKey : replaceCode)(file, target, answer);
}
