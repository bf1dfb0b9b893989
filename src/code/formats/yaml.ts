import { isMap, isNode, isScalar, parseAllDocuments } from "yaml";
import { skipSpace, skipSpaceBack } from "../text.ts";
import { MAX_DEPTH, type Part } from "./part.ts";

export function yamlParts(text: string): Part[] {
  // Checking keys for uniqueness takes time that grows with the square of their number.
  return parseAllDocuments(text, { uniqueKeys: false }).flatMap((document) => keysOf(document.contents, text, 0));
}

function keysOf(node: unknown, text: string, depth: number): Part[] {
  if (!isMap(node) || node.flow || depth > MAX_DEPTH) return [];
  return node.items.flatMap(({ key, value }) => {
    if (!isScalar(key) || !key.range) return [];
    const colon = skipSpace(text, key.range[1]) + 1;
    if (text[colon - 1] !== ":") return [];
    const members = keysOf(value, text, depth + 1);
    const [from = colon, to = colon] = (isNode(value) && value.range) || [];
    const end = Math.max(colon, members.at(-1)?.end ?? skipSpaceBack(text, to));
    const body = { start: Math.min(from, end), end };
    return { name: key.source ?? String(key.value), kind: "key", start: key.range[0], end, body, members };
  });
}
