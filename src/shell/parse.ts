import { homedir } from "node:os";
import { childrenOf, type Node, withTree } from "../code/parser.ts";

export interface Word {
  /** With quotes removed and the home folder filled in. */
  text: string;
  /** `glob`: the shell swaps it for file names. `computed`: its value is known only when the command runs. */
  form: "literal" | "glob" | "computed";
}

export interface Redirect {
  target: Word;
  use: "read" | "append" | "overwrite";
}

export interface Script {
  /** Every simple command, however deeply nested, in the order written. */
  commands: Word[][];
  redirects: Redirect[];
  assignments: string[];
  /** Only commands, pipes, lists and redirects, all of whose words are known. */
  understood: boolean;
  /** It ends with `&`. */
  background: boolean;
  /** It was not read to its end. */
  oversized?: boolean;
}

export const maxCommands = 200;
/** The grammar takes quadratic time over a long run of stray operators. A real command takes milliseconds. */
const mostParseMs = 500;

const plainNodes = new Set(
  `program list pipeline subshell negated_command redirected_statement command command_name comment
   word number string string_content raw_string concatenation variable_name variable_assignment declaration_command
   file_redirect file_descriptor heredoc_redirect heredoc_start heredoc_body heredoc_end herestring_redirect`.split(
    /\s+/,
  ),
);

/** The grammar and bash disagree on control characters, unusual spaces, and a backslash that starts or ends a line. */
const misread = /[^\P{Cc}\n\t]|[^\S \n\t]|\S\\\n|(^|\s)\\[ \t]|\n[ \t]*\\/u;

export function parseScript(source: string): Promise<Script> {
  // Mended, so that the command after such a backslash is at least seen.
  const mended = source.replace(/\\\n/g, "").replace(/(\n[^\S\n]*)\\(?=\w)/g, "$1");
  const otherwise = {
    commands: [],
    redirects: [],
    assignments: [],
    understood: false,
    background: false,
    oversized: true,
  };
  const isMisread = misread.test(source);
  return withTree("bash", isMisread ? mended : source, (root) => scriptOf(root, isMisread), {
    ms: mostParseMs,
    otherwise,
  });
}

function scriptOf(root: Node, isMisread: boolean): Script {
  const script: Script = {
    commands: [],
    redirects: [],
    assignments: [],
    understood: !root.hasError && !isMisread,
    background: root.lastChild?.type === "&",
  };
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isHome(node)) continue;
    record(node, script);
    if (script.commands.length + script.redirects.length > maxCommands) return { ...script, oversized: true };
    pending.push(...childrenOf(node).toReversed());
  }
  const words = [...script.commands.flat(), ...script.redirects.map(({ target }) => target)];
  if (words.some(({ form }) => form === "computed")) script.understood = false;
  return script;
}

function record(node: Node, script: Script): void {
  if (!plainNodes.has(node.type) || hidesSyntax(node)) script.understood = false;
  if (node.type === "variable_assignment" || node.type === "declaration_command") script.assignments.push(node.text);
  if (node.type === "command") {
    const words = present([node.childForFieldName("name")?.firstChild, ...node.childrenForFieldName("argument")]);
    script.commands.push(words.map(wordOf));
  }
  if (node.type === "file_redirect") {
    const [destination, ...strays] = present(node.childrenForFieldName("destination"));
    // In `find . 2>/dev/null -delete`, the grammar gives the command's last argument to the redirect.
    script.commands.at(-1)?.push(...strays.map(wordOf));
    const operator = present(node.children).find((child) => !child.isNamed)?.type ?? "";
    if (operator.endsWith("-")) script.understood = false;
    else if (destination && !(operator.endsWith("&") && /^\d+$/.test(destination.text))) {
      const use = operator === "<" ? "read" : operator.endsWith(">>") ? "append" : "overwrite";
      script.redirects.push({ target: wordOf(destination), use });
    }
  }
}

/** Places where the grammar sees plain text and bash may see more. */
function hidesSyntax(node: Node): boolean {
  if (node.type === "heredoc_redirect") {
    const quoted = /^<<-?\s*(['"])\w+\1/.test(node.text);
    return node.childrenForFieldName("argument").length > 0 || (!quoted && /[$`\\]/.test(node.text));
  }
  if (node.type === "comment") return node.previousSibling?.endIndex === node.startIndex;
  if (node.type !== "command" && node.type !== "file_redirect" && node.type !== "redirected_statement") return false;
  // A line end between two words starts a new command, and no gap at all makes them one word.
  const { text, startIndex } = node;
  return present(node.children).some((child, index, children) => {
    const before = children[index - 1];
    if (!before?.isNamed || !child.isNamed) return false;
    const gap = text.slice(before.endIndex - startIndex, child.startIndex - startIndex);
    return gap === "" ? !/^&?[<>]/.test(child.text) : /(^|[^\\])\n/.test(gap);
  });
}

function wordOf(node: Node): Word {
  const pieces = node.type === "concatenation" ? present(node.children) : [node];
  const texts = pieces.map(textOf);
  const bare = pieces.map((piece) => (piece.type === "word" ? piece.text.replace(/\\./gs, "_") : "_")).join("");
  const braces = bare.includes("{") && /,|\.\./.test(bare);
  if (texts.includes(undefined) || braces || /[\s$`'"();&|<>]|^~[^/]|[=:]~/.test(bare)) {
    return { text: node.text, form: "computed" };
  }
  const text = texts.join("");
  return {
    text: bare.startsWith("~") ? homedir() + text.slice(1) : text,
    form: /[*?[]/.test(bare) ? "glob" : "literal",
  };
}

function textOf(node: Node): string | undefined {
  if (isHome(node)) return homedir();
  if (node.type === "word" || node.type === "number") return node.text.replace(/\\(.)/gs, "$1");
  if (node.type === "raw_string") return node.text.slice(1, -1);
  if (node.type !== "string") return undefined;
  const inner = node.text.slice(1, -1);
  const home = /^\$(HOME\b|\{HOME\})/.exec(inner)?.[0] ?? "";
  const rest = inner.slice(home.length);
  if (/`|\$[\w{([@*#?$!-]|"/.test(rest.replace(/\\./gs, " "))) return undefined;
  return (home && homedir()) + rest.replace(/\\([$`"\\])/g, "$1");
}

function isHome(node: Node): boolean {
  return node.type.endsWith("expansion") && /^\$(HOME|\{HOME\})$/.test(node.text);
}

function present(nodes: (Node | null | undefined)[]): Node[] {
  return nodes.filter((node) => node != null);
}
