export interface Location {
  path: string;
  line: number;
}

const maxPlaces = 20;
const maxCauseLines = 12;

/** Lines that state an error, most telling first. */
const errorLines = [
  /^E {2,}\S/,
  /^[\s#]*(?:Uncaught )?(?:[\w.]+\.)?\w*(?:Error|Exception)(?: \[\w+\])?(?::(?! Failed to import test module)|$)/,
  /\berror(?: [A-Z]+\d+|\[\w+\])?: |^(?:vet: )?\S+\.go:\d+:\d+: |^\[ERROR\] \S+:\[\d|^panic: |panicked at /,
  /^\s*(?:not ok \d|--- FAIL: |● (?!Console)|✖ |\d+\) )|<<< (?:FAILURE|ERROR)!/,
  /\b(?:error|fail(?:ed|ure)?|fatal|not found)\b/i,
];
/** Where a runner names the failing test, a little above its error. */
const heading = /^_{3,} .+ _{3,}$|^(?:FAIL|ERROR): |^ FAIL |^\s*(?:not ok \d|--- FAIL: |● |✖ |\d+\) )|^---- .+ ----$/;
/** Where the account of one failure ends. */
const ending =
  /^[-=_⎯]{5,}|^\s*(?:stack backtrace:|For more information|\.\.\.$|# |1\.\.\d|ℹ )|^(?:FAIL|Node\.js v|Test Suites:|failures:|Ran \d|npm |make: )/;
const foreign = /node_modules|site-packages|\(?node:|\/lib\/python[\d.]+\/|<frozen |\/rustc\/|\/go\/src\//;
const noise =
  /^[\s|^~+}-]*$|:\d+:\d+\)$|^\s*(?:at |❯ |note: run with|\d+ ?[|│]|error: \|-|@@ )|^\s*(?:at|stack|source|duration_ms|type|location|failureType|code|name|operator|compare|generatedMessage|diff|\w+Name|\w+Number):/;
const place =
  /File "(.+?)", line (\d+)|(?:^|(?<=[\s('"]))(?:file:\/\/)?((?:[A-Z]:)?[^\s:()'"]+\.[a-z]{1,6})(?::\[?|\((?=\d+,))(\d+)/g;

function errorIndex(lines: string[]): number {
  for (const pattern of errorLines) {
    const index = lines.findIndex((line) => pattern.test(line));
    if (index >= 0) return index;
  }
  return -1;
}

export function errorLineIn(lines: string[]): string | undefined {
  return lines[errorIndex(lines)]?.replace(/^[E#] /, "").trim();
}

/** The first failure: the test's name, the statement that failed and the error, without stack frames. */
export function causeIn(lines: string[]): string {
  const error = errorIndex(lines);
  // In TAP, the values come between the `not ok` line and the stack that repeats its error.
  const at = /^\s*stack:/.test(lines[error - 1] ?? "") ? lines.findIndex((line) => heading.test(line)) : error;
  if (at < 0) return lines.filter(Boolean).slice(-5).join("\n");
  const before = lines.slice(Math.max(at - 60, 0), at);
  const title = heading.test(lines[at] ?? "") ? undefined : before.findLast((line) => heading.test(line));
  const after = lines.slice(at + 1, at + 40);
  const end = after.findIndex((line) => ending.test(line) || heading.test(line));
  const details = after.slice(0, end < 0 ? undefined : end).filter((line) => !noise.test(line) && !foreign.test(line));
  return [title?.replace(/^_+ | _+$/g, ""), ...statementsIn(before), lines[at], ...details]
    .flatMap((line) => line?.replace(/^[E>#]( |$)/, "").trim() || [])
    .slice(0, maxCauseLines)
    .join("\n");
}

/** Python prints the failing statements above the error: after each frame, or marked with `>` by pytest. */
function statementsIn(before: string[]): string[] {
  const follows = (index: number) =>
    /^ +File "/.test(before[index - 1] ?? "") && !foreign.test(before[index - 1] ?? "");
  return before.filter((line, index) => /^> {3}/.test(line) || (follows(index) && /^ {4}/.test(line))).slice(-2);
}

export function placesIn(lines: string[]): Location[] {
  const places = new Map<string, Location>();
  for (const text of lines) {
    if (foreign.test(text)) continue;
    for (const match of text.matchAll(place)) {
      const found = { path: match[1] ?? match[3] ?? "", line: Number(match[2] ?? match[4]) };
      places.set(`${found.path}:${found.line}`, found);
    }
    if (places.size >= maxPlaces) break;
  }
  return [...places.values()];
}
