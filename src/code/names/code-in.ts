import type { TextFile } from "../../core/change.ts";
import { embeddedIn, isPage } from "../editing/embedded.ts";

import { readSource, type Source } from "../editing/source.ts";
import { grammarOf } from "../grammars.ts";
import { languageOf } from "../language.ts";

/** Code within a file: the whole of it, or one script of a page. */
export interface Code extends Source {
  /** Where it starts in the file. */
  offset: number;
}

export async function codeIn(file: TextFile): Promise<Code[]> {
  const language = languageOf(file.path)?.name ?? "";
  if (grammarOf(language)) return [{ ...(await readSource(file)), offset: 0 }];
  if (!isPage({ language })) return [];
  const scripts = (await embeddedIn(file)).filter(({ source }) => source.language !== "css");
  return scripts.map(({ source, start }) => ({ ...source, path: file.path, offset: start }));
}
