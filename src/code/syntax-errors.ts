import type { TextFile } from "../core/change.ts";
import { noneIfTooDeep } from "./definitions.ts";
import { grammarOf } from "./grammars.ts";
import { languageOf } from "./language.ts";
import { childrenOf, descendantsOf, isComment, type Node, withTree } from "./parser.ts";
import { indentAt, lineEnd, lineFinder, slice, startsLine } from "./text.ts";

export interface Fault {
  at: number;
  message: string;
}

/** Undefined when there is no parser for this kind of file. */
export async function syntaxErrors(file: TextFile): Promise<{ line: number; message: string }[] | undefined> {
  const faults = await faultsIn(languageOf(file.path)?.name, file.text);
  const lineAt = lineFinder(file.text);
  return faults?.map(({ at, message }) => ({ line: lineAt(at), message }));
}

export async function faultsIn(language: string | undefined, text: string): Promise<Fault[] | undefined> {
  if (language === "json") return jsonFaults(text).catch(noneIfTooDeep);
  if (language === "yaml") return isTemplate(text) ? undefined : yamlFaults(text).catch(noneIfTooDeep);
  if (language === "toml") return tomlFaults(text);
  if (language === "vue") return embeddedFaults(text);
  if (!language || (language !== "css" && !grammarOf(language))) return undefined;
  return withTree(language, text, (root) => faultsOfTree(language, root, text));
}

/** Some valid code is beyond the parser, so only the faults that a change brings count. */
export async function breaksSyntax(
  { language, text }: { language: string; text: string },
  after: string,
): Promise<boolean> {
  const count = async (code: string) => (await faultsIn(language, code))?.length ?? 0;
  return (await count(after)) > (await count(text));
}

/** In a `fragment`, definitions may be indented. */
export function faultsOfTree(language: string, root: Node, text: string, fragment = false): Fault[] {
  const faults: Fault[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const at = node.startIndex;
    const broken = node.children.filter((child) => child !== null).filter((child) => child.hasError);
    if (node.isMissing) faults.push({ at, message: `missing ${node.type}` });
    else if (node.isError || broken.length === 0) {
      faults.push({ at, message: `cannot parse: ${text.slice(at, Math.min(lineEnd(text, at), at + 60))}` });
    } else for (const child of broken) pending.push(child);
  }
  if (language === "python" && faults.length === 0) return pythonFaults(root, text, fragment);
  return faults.sort((a, b) => a.at - b.at);
}

/** Python's grammar recovers from wrong indentation without marking an error. */
function pythonFaults(root: Node, text: string, fragment: boolean): Fault[] {
  const faults: Fault[] = [];
  for (const block of [root, ...descendantsOf(root, ["block"])]) {
    const statements = childrenOf(block).filter((node) => !isComment(node) && node.type !== "line_continuation");
    const isModule = block === root;
    if (!isModule && statements.length === 0)
      faults.push({ at: block.startIndex, message: "expected an indented block" });
    let expected = isModule ? "" : indentAt(text, statements[0]?.startIndex ?? 0);
    for (const { startIndex: at, type } of statements) {
      const indent = startsLine(text, at) ? indentAt(text, at) : expected;
      if (isModule && fragment && (at === statements[0]?.startIndex || !indent || type.endsWith("definition")))
        expected = indent;
      if (indent !== expected) faults.push({ at, message: "unexpected indentation" });
      else if (isModule && type === "return_statement") faults.push({ at, message: "return outside a function" });
    }
  }
  return faults.sort((a, b) => a.at - b.at);
}

async function jsonFaults(text: string): Promise<Fault[]> {
  const { printParseErrorCode, stripComments, visit } = await import("jsonc-parser");
  const faults: Fault[] = [];
  // Comments show that the file's reader takes JSONC, which also allows a comma after the last item.
  const allowTrailingComma = stripComments(text) !== text;
  const onError = (code: number, at: number) => {
    faults.push({
      at,
      message: printParseErrorCode(code)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase(),
    });
  };
  visit(text, { onError }, { allowTrailingComma, allowEmptyContent: true });
  return faults;
}

/** A Helm chart or a Jinja file is YAML only once it has been filled in. */
const isTemplate = (text: string) =>
  /^[^"'#\n]*(?:(?<!\$)\{\{-? ?(?:[.$]|(?:if|range|with|include|define)\b)|\{%-? )/m.test(text);

async function yamlFaults(text: string): Promise<Fault[]> {
  // In the bundle, a CommonJS package that is imported late has only its default export.
  const { isScalar, parseAllDocuments, visit } = (await import("yaml")).default;
  const faults: Fault[] = [];
  // The library's own check for repeated keys takes time that grows with the square of their number.
  for (const document of parseAllDocuments(text, { prettyErrors: false, uniqueKeys: false })) {
    for (const { pos, message } of document.errors) faults.push({ at: pos[0], message });
    visit(document, {
      Map(_, { items }) {
        const seen = new Set<unknown>();
        for (const key of items.map(({ key }) => key).filter(isScalar)) {
          if (seen.has(key.value)) faults.push({ at: key.range?.[0] ?? 0, message: "repeated key" });
          seen.add(key.value);
        }
      },
    });
  }
  return faults;
}

async function tomlFaults(text: string): Promise<Fault[]> {
  const { parse, TomlError } = await import("smol-toml");
  try {
    parse(text, { integersAsBigInt: "asNeeded" });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const at = text.split("\n", error.line).join("\n").length;
    return [{ at, message: error.message.slice(0, lineEnd(error.message, 0)) }];
  }
}

async function embeddedFaults(text: string): Promise<Fault[]> {
  const { elementsOf } = await import("./formats/html.ts");
  const faults: Fault[] = [];
  for (const { language, content, tag, attributes } of elementsOf(text)) {
    if (tag === "style" && attributes.lang) continue;
    for (const { at, message } of (await faultsIn(language, slice(text, content))) ?? []) {
      faults.push({ at: at + content.start, message });
    }
  }
  return faults;
}
