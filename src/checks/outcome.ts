import { printable } from "../core/printable.ts";
import { causeIn, errorLineIn, type Location, placesIn } from "./cause.ts";
import { runners } from "./runners.ts";

export interface Outcome {
  passed: boolean;
  /** How many ran. Zero only when there were none to run; undefined when the output does not say. */
  tests: number | undefined;
  /** Failing tests and errors, under names that stay the same from one run to the next. */
  failures: string[];
  /** One line. */
  summary: string;
  /** The few lines that best say what went wrong. */
  cause: string;
  /** From tracebacks and diagnostics, as printed. */
  places: Location[];
}

const maxLineLength = 400;

/** Reads what a test runner or compiler printed. `code` is null when it was stopped. */
export function readOutcome(output: string, code: number | null): Outcome {
  const lines = printable(output)
    .split("\n")
    .map((line) => line.slice(0, maxLineLength).trimEnd());
  const text = lines.join("\n");
  const counts = countTests(text);
  // A script can swallow its runner's exit code.
  const passed = code === 0 && !counts?.failed;
  const named = passed ? [] : namedFailures(text);
  const saysEmpty = Object.values(runners).some(({ empty }) => empty && text.search(empty) >= 0);
  const tests = counts ? counts.passed + counts.failed : 0;

  const brokeFirst = named.length > 0 || code === null || (!passed && !saysEmpty && errorLineIn(lines));
  if (tests === 0 && (counts || saysEmpty) && !brokeFirst) {
    return { passed, tests, failures: [], summary: "no tests ran", cause: "", places: [] };
  }
  if (passed) {
    const summary = tests ? `${tests} passed` : "passed";
    return { passed, tests: tests || undefined, failures: [], summary, cause: "", places: [] };
  }
  const ending = code === null ? "stopped before it finished" : `exit code ${code}`;
  const error = errorLineIn(lines) ?? ending;
  const cause = causeIn(lines) || ending;
  // A plain script names no test, so its failure is known by what it said, less what differs from run to run.
  const failures = named.length > 0 ? named : [steady(cause)];
  return {
    passed,
    tests: tests || undefined,
    failures: code === null ? [...named, ending] : failures,
    summary: counts?.failed ? `${counts.failed} failed, ${counts.passed} passed` : code === null ? ending : error,
    cause,
    places: placesIn(lines),
  };
}

/** A cause without what differs from run to run: addresses, timings and line numbers. */
export const steady = (cause: string) => cause.replace(/0x[\da-f]+|[\d.]+ ?m?s\b|(?<=:|line )\d+/g, "#");

function countTests(text: string): { passed: number; failed: number } | undefined {
  const matches = Object.values(runners).flatMap(({ counts }) => (counts ? [...text.matchAll(counts)] : []));
  if (matches.length === 0) return undefined;
  const sum = { passed: 0, failed: 0 };
  for (const { groups } of matches) {
    const count = (name: string) => Number(groups?.[name] ?? 0);
    const failed = count("failed") + count("errors");
    sum.failed += failed;
    sum.passed += count("passed") + Math.max(count("total") - count("skipped") - failed, 0);
  }
  return sum;
}

/** A repeated name is numbered, so that a second error of the same wording counts as new. */
function namedFailures(text: string): string[] {
  const seen = new Map<string, number>();
  return Object.values(runners)
    .flatMap(({ failure }) => (failure ? [...text.matchAll(failure)] : []))
    .map((match) => {
      const name = match.slice(1).join(" ").replace(/\s+/g, " ").trim();
      const count = (seen.get(name) ?? 0) + 1;
      seen.set(name, count);
      return count === 1 ? name : `${name} (${count})`;
    });
}
