/** How one test runner or compiler words its results. */
export interface Runner {
  /** Each match adds its `passed` and `failed` groups, or `total` less `skipped`, to the counts. */
  counts?: RegExp;
  /** It found no test to run. */
  empty?: RegExp;
  /** The groups of each match, joined, name one failure. They hold no line number and no time. */
  failure?: RegExp;
}

export const runners: Record<string, Runner> = {
  pytest: {
    counts: /^=* ?(?=\d+ \w+.* in [\d.]+s)(?:(?<failed>\d+) failed,? )?(?:(?<passed>\d+) passed)?/gm,
    empty: /^=* ?no tests ran in /m,
    failure: /^(?:FAILED|ERROR) (\S+\.py(?:::.+?)?)(?: - .*)?$/gm,
  },
  unittest: {
    counts:
      /^Ran (?<total>\d+) tests? in .*\n\n(?:OK|FAILED|NO TESTS RAN)(?: \((?:failures=(?<failed>\d+))?(?:, )?(?:errors=(?<errors>\d+))?(?:, )?(?:skipped=(?<skipped>\d+))?)?/gm,
    failure: /^(?:FAIL|ERROR): (\w+ \(.+)$/gm,
  },
  "node --test, tape": {
    counts: /^[#ℹ] pass +(?<passed>\d+)(?:\n[#ℹ] fail +(?<failed>\d+))?/gm,
    failure:
      /^ *not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+?)(?: # time=.*)?$|^(?<!test at .*\n) *✖ (.+) \([\d.]+ms\)$/gm,
  },
  tap: {
    counts: /^# \{ total: \d+(?:, pass: (?<passed>\d+))?(?:, fail: (?<failed>\d+))?/gm,
    empty: /^No (?:valid )?test files found/m,
  },
  "vitest, jest": {
    counts:
      /^ *Tests:? +(?=\d+ [a-z])(?:(?<failed>\d+) failed[ ,|]+)?(?:\d+ (?:skipped|todo), )*(?:(?<passed>\d+) passed)?/gm,
    empty: /^No test(?: file)?s found/m,
    failure:
      /^ FAIL {2}(\S.*? > .+|\S+(?= \[))|^FAIL (\S+).*\n {2}● Test suite|^ {2}● (?!Console|Test suite failed)(.+)$/gm,
  },
  mocha: {
    counts: /^ {2}(?<passed>\d+) passing.*(?:\n {2}\d+ pending)?(?:\n {2}(?<failed>\d+) failing)?/gm,
    empty: /^Error: No test files found/m,
    failure: /^ {2}\d+\) ((?:.+\n {5,}){0,8}?.+):$/gm,
  },
  go: {
    failure: /^ *--- FAIL: (\S+)/gm,
    // Go prints no counts, so a run is empty when no package had a test that passed or failed.
    empty: /^(?![\s\S]*^(?:FAIL|ok\s(?!.*\[no tests to run)))[\s\S]*\[no test(?: files|s to run)\]/my,
  },
  cargo: {
    counts: /^test result: \w+\. (?<passed>\d+) passed; (?<failed>\d+) failed/gm,
    failure: /^test (.+?)(?: \(line \d+\))? \.\.\. FAILED$/gm,
  },
  maven: {
    counts:
      /^(?:\[\w+\] )?Tests run: (?<total>\d+), Failures: (?<failed>\d+), Errors: (?<errors>\d+), Skipped: (?<skipped>\d+)$/gm,
    empty: /^\[INFO\] No tests to run/m,
    failure: /^(?:\[ERROR\] )?(?!Tests run)(\S+) .*<<< (?:FAILURE|ERROR)!$/gm,
  },
  gradle: { empty: /^> Task :test NO-SOURCE/m, failure: /^(\S+ > .+) FAILED$/gm },
  dotnet: {
    counts: /^(?:Passed|Failed)! +- Failed: +(?<failed>\d+), Passed: +(?<passed>\d+)/gm,
    failure: /^ {2}Failed (.+) \[.+\]$/gm,
  },
  rspec: {
    counts: /^(?<total>\d+) examples?, (?<failed>\d+) failures?(?:, (?<skipped>\d+) pending)?/gm,
    failure: /^rspec \S+ # (.+)$/gm,
  },
  minitest: {
    counts: /^(?<total>\d+) runs, \d+ assertions, (?<failed>\d+) failures, (?<errors>\d+) errors, (?<skipped>\d+)/gm,
    failure: /^ *(?:\d+\) )?(?:Failure|Error):\n(\S+#\w+)/gm,
  },
  phpunit: {
    counts:
      /^OK \((?<passed>\d+) test|^Tests: (?<total>\d+), Assertions: \d+(?:, Errors: (?<errors>\d+))?(?:, Failures: (?<failed>\d+))?/gm,
    empty: /^No tests executed!/m,
    failure: /^\d+\) (\S+::.+)$/gm,
  },
  tsc: { failure: /^(\S.*?)(?:\(\d+,\d+\):|:\d+:\d+ -) error (TS\d+: .+)$/gm },
  "gcc, clang, javac, mypy": { failure: /^(\S+\.\w+):\d+(?::\d+)?: (?:fatal )?error: (.+)$/gm },
  "go build": { failure: /^(?:vet: )?(\S+\.go):\d+:\d+: (.+)$/gm },
  rustc: { failure: /^error(?:\[\w+\])?: (.+)\n +--> (.+?):\d/gm },
  "javac under maven": { failure: /^\[ERROR\] (\S+):\[\d+,\d+\] (.+)$/gm },
  "C#": { failure: /^(\S.*?)\(\d+,\d+\): error (CS\d+: [^[\n]+)/gm },
};
