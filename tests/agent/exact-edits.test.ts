import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withNamedValue } from "../../src/agent/writing/named-value.ts";
import { swapped } from "../../src/agent/writing/swap.ts";
import { withUpgrade, withVersions } from "../../src/agent/writing/versions.ts";
import { exportedBeside } from "../../src/context/aim/sequels.ts";
import { fence, smallModel } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { assistantFor } from "../support/tasks.ts";

const continuing = { ...smallModel, show: { template: "{{ if not $last }}", parameters: 'stop "<|im_end|>"' } };

async function after(files, request, replies = [], model = smallModel) {
  const project = makeProject(files);
  const { run, requests } = await assistantFor(project, replies, { model });
  const { status } = await run(request);
  expect([status, requests.length]).toEqual(["done", replies.length]);
  return { read: project.read, requests };
}

describe("with no call", () => {
  const greet = 'def greet(name):\n    print("Unknown user: %s" % name)\n    return "the name is missing or empty"\n';

  test("a message is reworded, though the user saw it filled in, and its test with it", async () => {
    const files = { "greet.py": greet, "tests/check_greet.py": 'WANTED = "Unknown user: bo"\n' };
    const { read } = await after(files, 'It prints "Unknown user: al". It should say "No such user: al"');
    expect(read("greet.py")).toBe(greet.replace("Unknown", "No such"));
    expect(read("tests/check_greet.py")).toBe('WANTED = "No such user: bo"\n');
  });

  test("a new wording replaces the string that is most like it", async () => {
    const { read } = await after({ "greet.py": greet }, 'that error should just say "the name is missing"');
    expect(read("greet.py")).toBe(greet.replace(" or empty", ""));
  });

  test("a byte order mark and CRLF line ends survive", async () => {
    const saved = `\uFEFF${greet.replaceAll("\n", "\r\n")}`;
    const { read } = await after({ "greet.py": saved }, 'that error should just say "the name is missing"');
    expect(read("greet.py")).toBe(saved.replace(" or empty", ""));
  });

  test("each listed key is removed", async () => {
    const files = {
      "package.json": '{\n  "dependencies": {\n    "left": "1",\n    "kept": "1",\n    "right": "1"\n  }\n}\n',
    };
    const { read } = await after(files, "remove left and right from package.json");
    expect(JSON.parse(read("package.json"))).toEqual({ dependencies: { kept: "1" } });
  });

  test("a release goes on top of a changelog with no headings", async () => {
    const old = "v1.0.0 (2020-01-02)\n* Start\n";
    const { read } = await after(
      { "CHANGELOG.md": old },
      "changelog entry for 1.1.0, dated 2021-03-04: fix the totals",
    );
    expect(read("CHANGELOG.md")).toBe(`v1.1.0 (2021-03-04)\n* Fix the totals\n\n${old}`);
  });

  test("a line joins the newest release", async () => {
    const old = "## 1.1\n\n- One,\n  wrapped\n\n## 1.0\n\n- Start\n";
    const { read } = await after({ "CHANGELOG.md": old }, "add a line to the changelog saying totals are rounded");
    expect(read("CHANGELOG.md")).toBe(old.replace("wrapped", "wrapped\n- Totals are rounded"));
  });

  test("an entry keeps every word after the colon", async () => {
    const old = "## 1.1\n\n- One\n";
    const { read } = await after({ "CHANGELOG.md": old }, "add a changelog entry: errors now say what to do");
    expect(read("CHANGELOG.md")).toBe(`${old}- Errors now say what to do\n`);
  });

  test("a message is reworded only in the function that is named", async () => {
    const other = 'def other():\n    return "Unknown user!"\n';
    const { read } = await after(
      { "greet.py": greet, "b.py": other },
      "greet(): say 'No user' instead of 'Unknown user'",
    );
    expect([read("greet.py"), read("b.py")]).toEqual([greet.replace("Unknown", "No"), other]);
  });

  test("a constant that the words spell out is changed, not the code that reads it", async () => {
    const code =
      "MAX_UPLOAD = 32 << 20\n\n\ndef upload(size):\n    max_size = MAX_UPLOAD\n    return size < max_size\n";
    const { read } = await after({ "a.py": code }, "the max upload is 32MB, make it 64");
    expect(read("a.py")).toBe(code.replace("32", "64"));
  });

  test("the comment after a value changes with it", async () => {
    const code = "package a\n\nconst (\n\tmaxUpload = 32 << 20 // 32 MB\n)\n";
    const { read } = await after({ "a.go": code }, "the max upload should be 64 MB instead of 32");
    expect(read("a.go")).toBe(code.replaceAll("32", "64"));
  });

  test("the new wording may come first, in single quotes", async () => {
    const files = { "greet.py": greet, "tests/check_greet.py": 'WANTED = "Unknown user: bo"\n' };
    const { read } = await after(files, "greet: say 'No such user' instead of 'Unknown user'");
    expect(read("tests/check_greet.py")).toBe('WANTED = "No such user: bo"\n');
  });

  test("a value that a test objects to is kept, and no other draft is tried", async () => {
    const project = makeProject({
      "package.json": JSON.stringify({ scripts: { test: "grep -q 10 limit.js" } }),
      "limit.js": "const MAX_LINES = 10;\n",
    });
    const { run, requests } = await assistantFor(project, [], { model: smallModel });
    expect((await run("set MAX_LINES to 20")).status).toBe("failed");
    expect([project.read("limit.js"), requests.length]).toEqual(["const MAX_LINES = 20;\n", 0]);
  });

  test("a section is written in the user's words", async () => {
    const old = "# Tool\n\n## Usage\n\nRun it.\n";
    const { read } = await after({ "README.md": old }, "add a Setup section to the readme: npm install tool");
    expect(read("README.md")).toBe(`${old}\n## Setup\n\n\`\`\`sh\nnpm install tool\n\`\`\`\n`);
  });
});

test("a caller is written again until it does without the function that is to go", async () => {
  const code = "def log_it(x):\n    print(x)\n\n\ndef double(x):\n    y = log_it(x) or x\n    return y * 2\n";
  const drafts = ["def double(x):\n    return (log_it(x) or x) * 2", "def double(x):\n    return x * 2"];
  const { read } = await after(
    { "a.py": code },
    "remove log_it()",
    drafts.map((draft) => fence(draft)),
  );
  expect(read("a.py")).toBe(`${drafts[1]}\n`);
});

test.each([
  ["open({ maxSockets: 4, port: 4 })", "raise the max sockets to 9", "open({ maxSockets: 9, port: 4 })"],
  ["def f(use_cache=False):", "set use_cache to true by default", "def f(use_cache=True):"],
  [
    "a({ cookieName: 'A', headerName: 'A' })",
    "change the cookie name to X-KEY",
    "a({ cookieName: 'X-KEY', headerName: 'A' })",
  ],
  ["a({ cookieName: 'A' })", "change the cookie name to lowercase", undefined],
  ["open({ maxSockets: 4 })", "raise the max sockets by 9", undefined],
  ["open({ maxSockets: 4 })", "fail when max sockets is 0", undefined],
  ["wait({ idleTime: 4000 })", "make the idle time 9 seconds", undefined],
  ["a({ maxSockets: 4 })\nb({ maxSockets: 5 })", "raise the max sockets to 9", undefined],
])("a named value: %j, %s", (code, request, wanted) => {
  expect(withNamedValue(code, request)).toBe(wanted);
});

test.each([
  ["node: [18, 20]", "drop 18 and add 22", "node: [20, 22]"],
  ["go: ['1.20', '1.19']", "add 1.21", "go: ['1.21', '1.20', '1.19']"],
  ["envlist = py38,py39", "get rid of 3.8, add 3.12", "envlist = py39,py312"],
  ["node:\n  - 18.x\n  - 20.x", "add 22", "node:\n  - 18.x\n  - 20.x\n  - 22.x"],
  ["node: [18, 20]", "drop 18, we need 20 or newer", undefined],
  ["node: [18, 20]", "drop 16", undefined],
])("a list of versions: %j, %s", (text, request, wanted) => {
  expect(withVersions(text, request, "ci.yml")).toBe(wanted);
});

test("a value is not swapped for one in another unit", () => {
  expect(swapped("WAIT = 500", "change the wait from 500 ms to 2 s")).toBeUndefined();
  expect(swapped("WAIT = 500", "change the wait from 500ms to 900ms")).toBe("WAIT = 900");
});

test("a version that is added and then dropped leaves its list as it was", () => {
  const versions = fc.uniqueArray(fc.integer({ min: 1, max: 40 }), { minLength: 3, maxLength: 6 });
  const separator = fc.constantFrom(", ", ",", "\n  - ");
  const isUndone = ([extra, ...rest], between) => {
    const text = `list: ${rest.map((minor) => `"3.${minor}"`).join(between)}\n`;
    return withVersions(withVersions(text, `add 3.${extra}`, "a.yml"), `drop 3.${extra}`, "a.yml") === text;
  };
  fc.assert(fc.property(versions, separator, isUndone), { seed: 1 });
});

test.each([
  [
    'from .a import old\n\n__all__ = [\n    "old",\n]\n',
    'from .a import old, fresh\n\n__all__ = [\n    "old",\n    "fresh",\n]\n',
  ],
  ["from .old import old as old\n", "from .old import old as old, fresh as fresh\n"],
  ['export { old } from "./old.js";\n', 'export { old, fresh } from "./old.js";\n'],
  [
    "from .a import old as old\nfrom .a import b\n",
    "from .a import old as old\nfrom .a import fresh as fresh\nfrom .a import b\n",
  ],
  ["pub use a::old;\n", "pub use a::old;\npub use a::fresh;\n"],
  ["pub use a::{old, other};\n", "pub use a::{old, fresh, other};\n"],
  ["from .a import other\n", undefined],
])("a new name is passed on beside its neighbour in %j", (text, wanted) => {
  expect(exportedBeside(text, "old", "fresh")).toBe(wanted);
});

describe("with one short call", () => {
  const text = "def upper(s):\n    return s.upper()\n";

  test("a new function is exported and declared like its neighbour", async () => {
    const files = {
      "pkg/text.py": text,
      "pkg/text.pyi": "def upper(s: str) -> str: ...\n",
      "pkg/__init__.py": "from .text import upper\n",
    };
    const replies = [fence("def lower(s):\n    return s.lower()"), fence("def lower(s: str) -> str: ...")];
    const { read } = await after(files, "add lower(s) like upper, with its type stub", replies);
    expect(read("pkg/__init__.py")).toBe("from .text import upper, lower\n");
    expect(read("pkg/text.pyi")).toContain("def lower(s: str) -> str: ...");
  });

  test("a name that another file defines is imported", async () => {
    const files = {
      "pkg/text.py": text,
      "pkg/space.py": "def squeeze(s):\n    return s.strip()\n",
      "pkg/__init__.py": "",
    };
    const { read } = await after(files, "add tidy(s) to text.py", [fence("def tidy(s):\n    return squeeze(s)")]);
    expect(read("pkg/text.py")).toMatch(/^from \S*space import squeeze$/m);
  });

  test("a definition that the step before wrote is not written again", async () => {
    const both = "def first(s):\n    return s[0]\n\n\ndef last(s):\n    return s[-1]";
    const { read } = await after({ "text.py": text }, "add first(s) and last(s) to text.py", [fence(both)]);
    expect(read("text.py")).toContain(both);
  });

  test.each([
    ["text.py", text, "Shouts the text.", 'def upper(s):\n    """Shouts the text."""\n    return s.upper()\n'],
    [
      "a.go",
      "package a\n\nfunc upper() {}\n",
      " shouts the text.",
      "package a\n\n// upper shouts the text.\nfunc upper() {}\n",
    ],
    [
      "a.js",
      "export function upper() {}\n",
      " Shouts the text.\n ",
      "/**\n * Shouts the text.\n */\nexport function upper() {}\n",
    ],
  ])("a doc comment is written alone, in %s", async (path, old, reply, wanted) => {
    const { read } = await after({ [path]: old }, "upper() needs a doc comment", [reply], continuing);
    expect(read(path)).toBe(wanted);
  });

  test("a table gets one row, begun with the new name", async () => {
    const old = "# Tool\n\n| Flag | Does |\n|---|---|\n| `--all` | all |\n| `--none` | none |\n\nMore.\n";
    const { read } = await after(
      { "README.md": old },
      "add --some to the table in the readme",
      ["` | some |"],
      continuing,
    );
    expect(read("README.md")).toBe(old.replace("\n\nMore", "\n| `--some` | some |\n\nMore"));
  });

  test("of like entries, only the one that the words describe is shown", async () => {
    const entry = (name, often) => `- name: ${name}\n  often: ${often}`;
    const old = `${entry("apples", "daily")}\n${entry("pears", "daily")}\n`;
    const { read, requests } = await after({ "jobs.yml": old }, "jobs.yml: make pears weekly", [
      fence(entry("pears", "weekly")),
    ]);
    expect(read("jobs.yml")).toBe(`${entry("apples", "daily")}\n${entry("pears", "weekly")}\n`);
    expect(requests[0].messages.at(-1).content).not.toContain("apples");
  });
});

test.each([
  ["package.json", '"left-pad": "^1.1.0",\n"pad": "1.0.0"', '"left-pad": "^1.1.0",\n"pad": "2.1.0"'],
  ["go.mod", "\texample.com/x/pad v1.0.0\n", "\texample.com/x/pad v2.1.0\n"],
  ["Cargo.toml", 'pad = { version = "1", features = ["a"] }', 'pad = { version = "2.1.0", features = ["a"] }'],
  ["requirements.txt", "Pad[wide]>=1.0\n", "Pad[wide]>=2.1.0\n"],
  ["requirements.txt", "pad==1.0rc1\n", undefined],
  ["a.py", "pad = 1.0\n", undefined],
])("an upgrade in %s: %j", (path, text, wanted) => {
  expect(withUpgrade(text, "upgrade pad to 2.1.0", path)).toBe(wanted);
});

describe("a long function that is to turn an argument away", () => {
  const steps = (line) => Array.from({ length: 8 }, (_, index) => line.replace("N", index)).join("");

  test("gets a check after its docstring", async () => {
    const code = `class A:\n    def load(self, name):\n        """Loads."""\n${steps("        print(N)\n")}`;
    const reply = ' not name:\n        raise ValueError("no name")\n    print(0)';
    const { read } = await after(
      { "a.py": code },
      "load() should raise ValueError if name is empty",
      [reply],
      continuing,
    );
    const guard = '        if not name:\n            raise ValueError("no name")\n';
    expect(read("a.py")).toBe(code.replace('."""\n', `$&${guard}`));
  });

  test("gets its brace closed", async () => {
    const code = `export function load(name) {\n${steps("  console.log(N);\n")}}\n`;
    const reply = " (!name) {\n    return null;";
    const { read } = await after({ "a.js": code }, "load() should return null for empty input", [reply], continuing);
    expect(read("a.js")).toBe(code.replace("{\n", "{\n  if (!name) {\n    return null;\n  }\n"));
  });
});

test("a draft that raises no such error as was asked for is drawn again", async () => {
  const drafts = [
    "def f(x):\n    return x or 1",
    "def f(x):\n    if not x:\n        raise ValueError(x)\n    return x",
  ];
  const request = "f() should raise ValueError on bad input";
  const { read } = await after(
    { "a.py": "def f(x):\n    return x\n" },
    request,
    drafts.map((draft) => fence(draft)),
  );
  expect(read("a.py")).toBe(`${drafts[1]}\n`);
});

test("prose that adds none of the request's new words is drawn again", async () => {
  const old = "## Installing\n\nUse npm.";
  const drafts = [`${old}\nInstall with yarn.`, `${old}\nOr use bun.`];
  const request = "in the README, the Installing section should also mention bun";
  const { read } = await after(
    { "README.md": `${old}\n` },
    request,
    drafts.map((draft) => fence(draft)),
  );
  expect(read("README.md")).toBe(`${drafts[1]}\n`);
});

test("a new test is begun in its file's own framework", async () => {
  const long = "    assert.ok(half(2));\n".repeat(30);
  const tests = `import assert from "assert";\nimport { half } from "../half.js";\n\ndescribe("half", () => {\n  it("halves", () => {\n${long}  });\n});\n`;
  const files = { "half.js": "export function half(x) {\n  return x / 2;\n}\n", "test/half.test.js": tests };
  const reply = '"takes zero", () => {\n  assert.ok(half(0) === 0);\n});';
  const { read, requests } = await after(files, "add a test for half() with zero", [reply], continuing);
  expect(requests[0].messages.at(-2).content).toContain("like this: assert.ok(half(2));");
  expect(read("test/half.test.js")).toContain('  it("takes zero"');
});

test("a comment on the plan that names another function leads there with no call", async () => {
  const project = makeProject({ "a.py": "def greet(name):\n    return name\n\n\ndef say_it(x):\n    return x\n" });
  const answers = [{ answer: "revise", comment: "no, in say_it" }, { answer: "no" }];
  const { run, requests, ofType } = await assistantFor(project, [], { model: smallModel, answers });
  await run("the name that we greet should be upper case");
  expect([ofType("plan").map(({ plan }) => plan.steps[0].symbol), requests]).toEqual([["greet", "say_it"], []]);
});
