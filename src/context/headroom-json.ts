import { type Node, type ParseError, parseTree } from "jsonc-parser";

/** How much of each part is kept. */
interface Detail {
  items: number;
  keys: number;
  characters: number;
  depth: number;
}

const details: Detail[] = [
  { items: 20, keys: 100, characters: 300, depth: 10 },
  { items: 8, keys: 50, characters: 160, depth: 8 },
  { items: 3, keys: 30, characters: 80, depth: 6 },
  { items: 2, keys: 20, characters: 60, depth: 4 },
  { items: 1, keys: 12, characters: 40, depth: 3 },
  { items: 1, keys: 8, characters: 30, depth: 2 },
];
const maxCharacters = 4_000_000;

/** Valid JSON of the same shape with fewer items and shorter strings; undefined if the text is not JSON or none fits. */
export function shrinkJson(text: string, fits: (json: string) => boolean): string | undefined {
  const root = text.length <= maxCharacters && /^\s*[[{]/.test(text) ? parsed(text) : undefined;
  return root && details.map((detail) => render(root, text, detail)).find(fits);
}

function parsed(text: string): Node | undefined {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors);
    return errors.length === 0 ? root : undefined;
  } catch (error) {
    // Nested too deep for the parser's stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Values are copied from the text, since a round trip through a number would change a long id. */
function render(node: Node, text: string, detail: Detail): string {
  const { children = [] } = node;
  if (node.type === "property") return children.map((child) => render(child, text, detail)).join(":");
  if (node.type === "string" && node.length > detail.characters) {
    return JSON.stringify(`${node.value.slice(0, detail.characters)}...`);
  }
  if (node.type !== "array" && node.type !== "object") return text.slice(node.offset, node.offset + node.length);

  const isArray = node.type === "array";
  const kept = detail.depth === 0 ? [] : children.slice(0, isArray ? detail.items : detail.keys);
  const parts = kept.map((child) => render(child, text, { ...detail, depth: detail.depth - 1 }));
  const more = children.length - kept.length;
  if (more > 0) parts.push(isArray ? `"... ${more} more"` : `"...":"${more} more"`);
  return isArray ? `[${parts.join(",")}]` : `{${parts.join(",")}}`;
}
