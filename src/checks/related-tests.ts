import { posix } from "node:path";
import { isTestFile, languageOf } from "../code/language.ts";

const testMark = /^test[_-]|[._-](test|spec)s?$|(?<=[a-z\d])(Tests?|Spec)$|^tests?$/;
const support = /(^|\/)(fixtures?|__fixtures__|__mocks__|support|helpers?|testdata)(\/|\.)/;

/** A test itself, rather than a fixture or helper that lives among tests. */
export function isRunnableTest(path: string): boolean {
  if (languageOf(path)?.kind !== "code") return false;
  if (testMark.test(posix.parse(path).name)) return true;
  // Node's runners take every script in a test folder, whatever its name.
  return isTestFile(path) && /\.[cm]?[jt]sx?$/.test(path) && !support.test(path);
}

/** The tests that are named after a file, those that share most folders with it first. A test is its own. */
export function relatedTests(path: string, files: string[]): string[] {
  if (isRunnableTest(path)) return [path];
  const subject = subjectOf(path);
  const folders = path.split("/").slice(0, -1);
  const closeness = (test: string) =>
    test.split("/").filter((folder) => folders.includes(folder)).length - test.split("/").length / 100;
  // test/helpers holds tests after all where it mirrors lib/helpers.
  const mirrors = (file: string) =>
    isTestFile(file) && !isTestFile(path) && file.endsWith(`/${folders.at(-1)}/${posix.basename(path)}`);
  return files
    .filter((file) => familyOf(file) === familyOf(path) && subjectOf(file) === subject)
    .filter((file) => isRunnableTest(file) || mirrors(file))
    .sort((a, b) => closeness(b) - closeness(a));
}

/** The tests that are named after a word, such as `termui`, or after a file name. */
export const testsAbout = (name: string, files: string[]) =>
  files.filter((file) => isRunnableTest(file) && subjectOf(file) === subjectOf(name));

function subjectOf(path: string): string {
  const { name, dir } = posix.parse(path);
  const stem = name.replace(testMark, "");
  return (/^(|index|__init__|mod)$/.test(stem) ? posix.basename(dir) : stem).replace(/[_-]/g, "").toLowerCase();
}

function familyOf(path: string): string {
  return posix.extname(path).replace(/^\.([cm]?[jt]sx?|vue|svelte)$/, ".js");
}
