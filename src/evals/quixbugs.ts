import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Task } from "./tasks.ts";

/** Several of the bugs are endless loops. Processor time is counted, so that a busy machine fails no right answer. */
const loopGuard = `

@pytest.fixture(autouse=True)
def bounded():
    import signal

    signal.signal(signal.SIGPROF, lambda *_: pytest.fail("still running after 10 seconds"))
    signal.setitimer(signal.ITIMER_PROF, 10)
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)
`;

export function isQuixBugs(folder: string): boolean {
  return ["python_programs", "correct_python_programs", "python_testcases"].every((name) =>
    existsSync(join(folder, name)),
  );
}

/** One task for each Python program of jkoppel/QuixBugs, in a project that holds only that program and its tests. */
export function quixBugsTasks(checkout: string): Task[] {
  return readdirSync(join(checkout, "python_testcases"))
    .sort()
    .flatMap((file) => /^test_(\w+)\.py$/.exec(file)?.[1] ?? [])
    .map((name) => taskFor(checkout, name));
}

function taskFor(checkout: string, name: string): Task {
  const read = (path: string) => readFileSync(join(checkout, path), "utf8");
  const program = `python_programs/${name}.py`;
  const tests = `python_testcases/test_${name}.py`;
  const helpers = ["python_testcases/load_testdata.py", "python_testcases/node.py", `json_testcases/${name}.json`];
  const copied = ["conftest.py", program, tests, ...helpers].filter((path) => existsSync(join(checkout, path)));
  const test = `python3 -m pytest -q ${tests}`;
  // The corrected programs lack the specification that ends each original.
  const specification = /\n"""[\s\S]*/.exec(read(program)) ?? "";
  return {
    id: `quixbugs-${name.replaceAll("_", "-")}`,
    kind: "fix-with-test",
    request: `Fix the bug in ${program}`,
    test,
    repository: {
      name: "quixbugs",
      setup: [
        ...copied.map((path) => ({ path, write: read(path) })),
        { path: "conftest.py", append: loopGuard },
        { path: "pytest.ini", write: "[pytest]\naddopts = --exitfirst\n" },
      ],
      tests: "{conftest.py,pytest.ini,*_testcases/*}",
      intact: { files: {} },
    },
    seed: [],
    reference: [{ path: program, write: read(`correct_${program}`) + specification }],
    check: { files: {}, shell: test },
    cites: [],
    draft: false,
  };
}
