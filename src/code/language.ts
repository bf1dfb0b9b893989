import { posix } from "node:path";

export interface Language {
  /** For code, also the name of its tree-sitter grammar. */
  name: string;
  /** The info string of a Markdown fence around it. */
  fence: string;
  kind: "code" | "docs" | "data" | "markup";
}

const LANGUAGES: [name: string, fence: string, kind: Language["kind"], endings: string][] = [
  ["typescript", "typescript", "code", ".ts .mts .cts"],
  ["tsx", "tsx", "code", ".tsx"],
  ["javascript", "javascript", "code", ".js .mjs .cjs .jsx"],
  ["python", "python", "code", ".py .pyi .pyw"],
  ["go", "go", "code", ".go"],
  ["rust", "rust", "code", ".rs"],
  ["java", "java", "code", ".java"],
  ["c", "c", "code", ".c"],
  // A header may be either; the C++ grammar reads nearly all C headers, and the reverse is not so.
  ["cpp", "cpp", "code", ".cpp .cc .cxx .hpp .hh .hxx .h"],
  ["c-sharp", "csharp", "code", ".cs"],
  ["ruby", "ruby", "code", ".rb .rake .gemspec rakefile gemfile"],
  ["php", "php", "code", ".php"],
  ["bash", "bash", "code", ".sh .bash .bashrc"],
  ["vue", "vue", "code", ".vue"],
  ["markdown", "markdown", "docs", ".md .markdown .mdx"],
  ["rst", "rst", "docs", ".rst"],
  ["text", "text", "docs", ".txt readme"],
  ["json", "json", "data", ".json .jsonc .webmanifest .babelrc .eslintrc .prettierrc .nycrc .swcrc .c8rc"],
  ["yaml", "yaml", "data", ".yaml .yml"],
  ["toml", "toml", "data", ".toml pipfile"],
  ["ini", "ini", "data", ".ini .cfg .editorconfig .flake8 .coveragerc .pylintrc"],
  ["html", "html", "markup", ".html .htm"],
  ["css", "css", "markup", ".css"],
];

const BY_ENDING: ReadonlyMap<string, Language> = new Map(
  LANGUAGES.flatMap(([name, fence, kind, endings]) => endings.split(" ").map((end) => [end, { name, fence, kind }])),
);

export function languageOf(path: string): Language | undefined {
  const base = posix.basename(path).toLowerCase();
  return BY_ENDING.get(posix.extname(base) || base);
}

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__)\//i;
const TEST_NAME = /^(tests?|conftest)\.|^test[_-]|[._-](tests?|spec)\.\w+$|\w(Tests?|Spec)\.\w+$/;

export function isTestFile(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(posix.basename(path));
}
