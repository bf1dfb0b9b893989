import { isTestFile } from "../code/language.ts";
import { syntaxErrors } from "../code/syntax-errors.ts";
import type { FileChange } from "../core/change.ts";
import type { Evidence } from "../core/result.ts";
import type { Finding } from "./checker.ts";

/** The strongest thing that the checks show about these changes. */
export async function evidenceFor(changes: FileChange[], findings: Finding[]): Promise<Evidence> {
  const tests = findings.filter(({ check, after }) => check.kind === "test" && after && after.tests !== 0);
  if (tests.some((finding) => testsTheChange(finding, changes))) return "test-of-change-passes";
  if (tests.some(({ after }) => after?.passed)) return "existing-tests-pass";
  if (findings.some(({ check, after }) => check.kind === "build" && after?.passed)) return "compiles";
  const kept = changes.filter(({ kind }) => kind !== "delete");
  const errors = await Promise.all(kept.slice(0, 200).map(({ path, after }) => syntaxErrors({ path, text: after })));
  return errors.length > 0 && errors.every((found) => found?.length === 0) ? "parses" : "nothing";
}

/** A test that passed before the change as well says nothing about it. */
function testsTheChange({ before, after }: Finding, changes: FileChange[]): boolean {
  if (!after || changes.length === 0) return false;
  const testsChanged = changes.some(({ path }) => isTestFile(path));
  const hasNewTests = testsChanged && (after.tests ?? 0) > (before?.tests ?? 0);
  const failedBefore = before !== undefined && !before.passed && before.tests !== 0;
  const hasFewerTests = (after.tests ?? 0) < (before?.tests ?? 0);
  if (after.passed) return hasNewTests || (failedBefore && !hasFewerTests);
  return failedBefore && !hasFewerTests && after.tests !== undefined && after.failures.length < before.failures.length;
}
