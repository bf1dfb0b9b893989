import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import type { Span } from "./text.ts";

export type Node = TreeSitter.Node;

const load = createRequire(import.meta.url);

// WebAssembly modules cannot be unloaded, so each is loaded once for the life of the process.
const parsers = new Map<string, Promise<TreeSitter.Parser>>();
let runtime: Promise<typeof TreeSitter> | undefined;

/**
 * Parses `text` with a grammar such as "python" or "bash". Nodes are valid only until `use` returns.
 * A parse that takes longer than `limit.ms` is given up, and yields `limit.otherwise`.
 */
export async function withTree<T>(
  grammar: string,
  text: string,
  use: (root: Node) => T,
  limit?: { ms: number; otherwise: T },
): Promise<T> {
  const loading = parsers.get(grammar) ?? createParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;
  const started = performance.now();
  const tree = parser.parse(text, null, limit && { progressCallback: () => performance.now() - started > limit.ms });
  if (!tree) {
    // Or the next parse would resume this one.
    parser.reset();
    if (limit) return limit.otherwise;
    throw new Error(`The ${grammar} parser gave no tree.`);
  }
  try {
    return use(tree.rootNode);
  } finally {
    tree.delete();
  }
}

export function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

export function isComment(node: Node): boolean {
  return node.type.endsWith("comment");
}

/** Whether the node fills one of these fields of its parent. */
export function isField(node: Node, ...names: string[]): boolean {
  const { parent } = node;
  return names.some((name) => fieldOf(parent, name)?.id === node.id);
}

export function childrenOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => child !== null) ?? [];
}

export function descendantsOf(node: Node, types: string[]): Node[] {
  return node.descendantsOfType(types).filter((child) => child !== null);
}

/** The first of these fields that the node has. */
export function fieldOf(node: Node | null | undefined, ...names: string[]): Node | undefined {
  for (const name of names) {
    const child = node?.childForFieldName(name);
    if (child) return child;
  }
  return undefined;
}

async function createParser(grammar: string): Promise<TreeSitter.Parser> {
  // With nothing else pending, Node would wait for the optimising compiler before going on.
  const awake = setInterval(() => {}, 1000);
  try {
    runtime ??= startRuntime();
    const { Language, Parser } = await runtime;
    return new Parser().setLanguage(await Language.load(grammarFile(grammar)));
  } finally {
    clearInterval(awake);
  }
}

async function startRuntime(): Promise<typeof TreeSitter> {
  const treeSitter: typeof TreeSitter = load("@vscode/tree-sitter-wasm");
  await treeSitter.Parser.init();
  return treeSitter;
}

function grammarFile(grammar: string): string {
  if (grammar !== "c") return load.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  // The build copies the C grammar beside the bundle, since its package has an install script.
  const bundled = fileURLToPath(new URL("../tree-sitter-c.wasm", import.meta.url));
  return existsSync(bundled) ? bundled : load.resolve("tree-sitter-c/tree-sitter-c.wasm");
}
