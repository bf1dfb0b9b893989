import { type Node, parseTree } from "jsonc-parser";
import { MAX_DEPTH, type Part } from "./part.ts";

export function jsonParts(text: string): Part[] {
  return keysOf(parseTree(text, [], { allowTrailingComma: true }), 0);
}

function keysOf(node: Node | undefined, depth: number): Part[] {
  if (node?.type !== "object" || depth > MAX_DEPTH) return [];
  return (node.children ?? []).flatMap(({ offset, children: [key, value] = [] }) => {
    if (!key || !value) return [];
    const body = { start: value.offset, end: value.offset + value.length };
    const members = keysOf(value, depth + 1);
    return { name: String(key.value), kind: "key", start: offset, end: body.end, body, listed: true, members };
  });
}
