import hljs from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import diff from "highlight.js/lib/languages/diff";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import json from "highlight.js/lib/languages/json";
import php from "highlight.js/lib/languages/php";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { Parser } from "htmlparser2";
import { paint } from "./paint.ts";

const grammars = {
  bash,
  cpp,
  csharp,
  css,
  diff,
  go,
  ini,
  java,
  json,
  php,
  python,
  ruby,
  rust,
  sql,
  typescript,
  xml,
  yaml,
};
const aliases = { typescript: ["javascript", "js", "jsx", "mjs", "cjs"], cpp: ["c"], bash: ["shell"], xml: ["vue"] };

type Style = (text: string) => string;
const styles: [RegExp, Style][] = [
  [/comment|quote|meta/, paint.dim],
  [/keyword|selector-tag|-name/, paint.magenta],
  [/string|regexp|addition/, paint.green],
  [/number|literal|symbol/, paint.yellow],
  [/title|section|attr|type|built_in/, paint.cyan],
  [/deletion/, paint.red],
  [/subst/, String],
];

/** Returns a function that colours code, each line complete in itself. An unknown language stays plain. */
export function createHighlighter(): (code: string, language: string) => string[] {
  const engine = hljs.newInstance();
  for (const [name, grammar] of Object.entries(grammars)) engine.registerLanguage(name, grammar);
  for (const [languageName, names] of Object.entries(aliases)) engine.registerAliases(names, { languageName });
  return (code, language) => {
    if (paint.level === 0 || !engine.getLanguage(language)) return code.split("\n");
    return painted(engine.highlight(code, { language, ignoreIllegals: true }).value).split("\n");
  };
}

function painted(html: string): string {
  const open: Style[] = [];
  let text = "";
  new Parser({
    onopentag: (_, { class: scope = "" }) =>
      open.push(styles.find(([scopes]) => scopes.test(scope))?.[1] ?? open.at(-1) ?? String),
    onclosetag: () => open.pop(),
    ontext(piece) {
      text += (open.at(-1) ?? String)(piece);
    },
  }).end(html);
  return text;
}
