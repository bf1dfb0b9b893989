import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { UsageError } from "../../src/core/errors.ts";
import { Gate } from "../../src/permissions/gate.ts";
import { makeProject } from "../support/project.ts";
import { never } from "../support/shell.ts";

// The gate only decides: no command in this file is run.
const read = (path) => ({ kind: "read", path });
const write = (kind, path, from) => ({ kind: "write", change: { kind, path, from, before: "", after: "" } });
const shell = (command, cwd = "") => ({ kind: "shell", command, cwd });
const network = (command, unconfined) => ({ kind: "network", command, unconfined });
const push = { kind: "push", remote: "origin", branch: "main" };

const plan = {
  steps: ["npm run build", "npm install", "rm a.ts", "make > b.ts"].map((command) => ({ action: "shell", command })),
  files: ["a.ts"],
  checks: [{ command: "npm test", cwd: "", kind: "test", required: false }],
  network: ["npm install"],
};
const approved = { planning: false, plan, mentioned: [] };
const planning = { planning: true, mentioned: [] };
const unplanned = { planning: false, mentioned: [] };

afterEach(() => vi.unstubAllEnvs());

/** A project beside a file and a user's home, with links that lead to both. */
function surroundedProject() {
  const project = makeProject({
    "a.ts": "",
    "b.ts": "",
    ".env": "A=1",
    ".env.example": "",
    "sub/c.ts": "",
    ".git/config": "",
  });
  const base = dirname(project.root);
  mkdirSync(join(base, "user/.ssh"), { recursive: true });
  mkdirSync(join(project.home, "skills"), { recursive: true });
  for (const file of ["outside.txt", "user/.ssh/config", "home/config.json"]) writeFileSync(join(base, file), "");
  symlinkSync(join(base, "user"), join(project.root, "link"));
  symlinkSync(".env", join(project.root, "settings"));
  vi.stubEnv("HOME", join(base, "user"));
  return { ...project, base, outside: join(base, "outside.txt") };
}

const mcp = (changes) => ({
  kind: "mcp",
  server: "fs",
  tool: "get",
  args: {},
  readOnly: false,
  remote: false,
  ...changes,
});

function gateFor(project, { answers = [], offline = false, sandboxed = true, eachDiff = false, ...options } = {}) {
  const questions = [];
  const events = [];
  const permit = async (question) => {
    questions.push(question);
    return answers.shift() ?? { answer: "unanswered" };
  };
  const gate = new Gate({
    project,
    approver: { permit },
    emit: (event) => events.push(event),
    yes: false,
    allow: [],
    approveEachDiff: () => eachDiff,
    offline: () => offline,
    sandboxed: async () => sandboxed,
    readable: [join(project.home, "skills")],
    ...options,
  });
  const verdict = async (effect, scope = approved) =>
    ({ allowed: "allow", unanswered: "ask", denied: "deny" })[(await gate.permit([effect], scope, never)).outcome];
  return { gate, questions, events, verdict };
}

async function expectVerdicts(project, options, scope, table) {
  const { verdict } = gateFor(project, options);
  for (const [expected, effects] of Object.entries(table)) {
    for (const effect of effects) expect.soft(await verdict(effect, scope), JSON.stringify(effect)).toBe(expected);
  }
}

const neverAllowed = (project) => [
  write("edit", ".git/config"),
  write("create", "sub/.GIT/hooks/pre-commit"),
  write("edit", join(project.home, "config.json")),
  write("create", join(project.home, "skills/x.md")),
  read(join(project.home, "config.json")),
  read(join(project.base, "user/.ssh/config")),
  ...[
    "sudo ls",
    "rm -rf ~",
    "rm -rf ../user",
    "rm -rf .git",
    `rm -rf ${project.root}`,
    "echo x >> .git/config",
    "git push",
  ].map((line) => shell(line)),
  ...["cat ~/.ssh/config", "cat link/.ss*/conf*", "cd link && cat .ssh/config", "cp $HOME/.ssh/config x"].map((line) =>
    shell(line),
  ),
];
const secretReads = [
  read(".env"),
  write("move", "plain.txt", ".env"),
  ...[
    "cat .env",
    "cat .e*",
    "cat settings",
    "head < .env",
    "git show HEAD:.env",
    "git show HEAD~2:gone/.env",
    "git diff -- .env",
    "cp .env x",
    "grep -f.env a.ts",
    "sh -c 'cat .env'",
  ].map((line) => shell(line)),
  shell("cat ../.env", "sub"),
];

describe("the policy", () => {
  test("an approved plan covers its files, new files and its ordinary commands", async () => {
    const project = surroundedProject();
    await expectVerdicts(project, {}, approved, {
      allow: [
        read("b.ts"),
        read(".env.example"),
        read(join(project.home, "skills/x.md")),
        write("edit", "a.ts"),
        write("create", "new.ts"),
        write("move", "moved.ts", "a.ts"),
        ...["npm run build", "npm test 2>&1 | tail -5", "ls -l .env", "grep .env a.ts", "grep -n /api/ *.ts"].map(
          (line) => shell(line),
        ),
        network("npm install"),
        { kind: "git", action: "commit" },
        { kind: "web", target: "zod" },
      ],
      ask: [
        read(project.outside),
        write("edit", "b.ts"),
        write("replace", "a.ts"),
        write("delete", "a.ts"),
        write("move", project.outside, "a.ts"),
        ...[
          "rm a.ts",
          "make > b.ts",
          "npm test -- -u",
          "npm test > log",
          "A=1 npm test",
          "cat ../outside.txt",
          "cat link/../outside.txt",
        ].map((line) => shell(line)),
        shell("ls", project.base),
        network("npm test"),
        network("npm install", true),
        { kind: "git", action: "commit", concern: "Yours." },
        push,
        ...secretReads,
      ],
      deny: neverAllowed(project),
    });
  });

  test("--yes answers asks, but not secrets, pushing, the network or a kill by name, and never a denial", async () => {
    const project = surroundedProject();
    const outward = [
      "touch ../new",
      "echo x > link/new",
      "cd .. && rm outside.txt",
      "cp a.ts ~/x",
      "sed -i s/a/b/ ../outside.txt",
      "cp -t .. a.ts",
    ];
    await expectVerdicts(project, { yes: true }, approved, {
      allow: [
        write("delete", "b.ts"),
        read(project.outside),
        ...["rm a.ts link", "ls $(pwd)", "cp .env.example .env", "echo .env >> .gitignore", "cd sub && touch ../x"].map(
          (line) => shell(line),
        ),
      ],
      ask: [...secretReads, push, network("npm install"), shell("pkill node"), { kind: "remember", fact: "x" }],
      deny: [write("edit", project.outside), ...outward.map((line) => shell(line)), ...neverAllowed(project)],
    });
  });

  test("no rule lifts a denial", async () => {
    const project = surroundedProject();
    const allow = [
      "write:**",
      "write:/**",
      "delete:/**",
      "delete:**",
      "secret:/**",
      "read:/**",
      "shell:*",
      "shell:sudo ls",
      "push",
    ];
    await expectVerdicts(project, { yes: true, allow }, approved, { deny: neverAllowed(project) });
  });

  test("while planning only reading and the user's own checks are allowed, even under --yes", async () => {
    const allow = ["write:**", "shell:*", "shell:npm test", "shell:touch m", "push"];
    await expectVerdicts(
      surroundedProject(),
      { yes: true, allow },
      { ...planning, given: ["make check"] },
      {
        allow: [read("a.ts"), shell("git log"), shell("make check"), shell("npm test")],
        deny: [
          write("create", "x"),
          shell("git checkout -- a.ts"),
          shell("touch m"),
          shell("make"),
          network("curl x"),
          { kind: "git", action: "commit" },
          push,
        ],
      },
    );
  });

  test("with no plan, or when each diff is to be approved, every write asks", async () => {
    const writes = [write("create", "new.ts"), write("edit", "a.ts")];
    await expectVerdicts(surroundedProject(), {}, unplanned, { ask: [...writes, { kind: "git", action: "commit" }] });
    await expectVerdicts(surroundedProject(), { eachDiff: true }, approved, { ask: writes });
  });

  test("with no sandbox, a plan covers only its checks", async () => {
    await expectVerdicts(surroundedProject(), { sandboxed: false, allow: ["shell:*"] }, approved, {
      allow: [shell("npm test"), shell("ls")],
      ask: [shell("npm run build")],
      deny: [shell("grep -r key ~")],
    });
  });

  test("offline, nothing reaches the network", async () => {
    await expectVerdicts(surroundedProject(), { offline: true, allow: ["network", "push"] }, approved, {
      deny: [network("npm install"), push, { kind: "web", target: "x" }],
    });
  });

  test("a file outside that the user named may be read", async () => {
    const project = surroundedProject();
    await expectVerdicts(
      project,
      {},
      { ...planning, mentioned: [project.outside, ".env"] },
      { allow: [read(project.outside)], ask: [read(".env")] },
    );
  });
});

describe("rules", () => {
  test("a command is allowed whole, never by its prefix", async () => {
    const longer = [
      "make && touch m",
      "make; touch m",
      "make\ntouch m",
      "make $(touch m)",
      "make clean",
      "make > m",
      "go test x; touch m",
      "go test $(touch m)",
    ];
    await expectVerdicts(surroundedProject(), { allow: ["shell:make", "shell:go test *"] }, unplanned, {
      allow: ["make", "make | tail", "go test ./... && make"].map((line) => shell(line)),
      ask: longer.map((line) => shell(line)),
    });
  });

  test("a glob covers only its own place and kind", async () => {
    const project = surroundedProject();
    const allow = ["write:./sub", "edit:**", "write:../out/**", "write:link/notes.md", "secret:.env", "network"];
    await expectVerdicts(project, { allow }, unplanned, {
      allow: [
        write("replace", "sub/c.ts"),
        write("edit", ".hidden/x"),
        write("create", join(project.base, "out/a/b")),
        write("create", join(project.base, "user/notes.md")),
        shell("cat .env"),
        shell("git show HEAD:.env"),
        network("x"),
      ],
      ask: [
        write("replace", "a.ts"),
        write("delete", "sub/c.ts"),
        write("edit", project.outside),
        read("sub/.env"),
        network("x", true),
      ],
    });
  });

  test.each(["", "everything", "write", "write:", "shell: ", "push:"])("%j is refused as a rule", (rule) => {
    expect(() => gateFor(makeProject(), { allow: [rule] })).toThrow(UsageError);
  });
});

describe("questions", () => {
  test("a session answer lasts for that gate, and an always answer for the project", async () => {
    const project = surroundedProject();
    const first = gateFor(project, { answers: [{ answer: "yes" }, { answer: "session" }, { answer: "always" }] });
    for (const effect of [write("edit", "b.ts"), write("edit", "b.ts"), write("edit", "sub/c.ts"), shell("rm b.ts")]) {
      expect(await first.verdict(effect)).toBe("allow");
    }
    expect(first.questions.map(({ question }) => question)).toEqual(["Edit b.ts?", "Edit b.ts?", "Run `rm b.ts`?"]);
    expect(await first.verdict(write("delete", "b.ts"))).toBe("ask");
    await expectVerdicts(project, {}, approved, {
      allow: [shell("rm b.ts")],
      ask: [write("edit", "b.ts"), shell("rm b.ts a.ts")],
    });
  });

  test("a standing answer for an oddly named file covers that file alone", async () => {
    const project = surroundedProject();
    await gateFor(project, { answers: [{ answer: "always" }] }).verdict(read("app/[id] (a)/*.pem"));
    await expectVerdicts(project, {}, approved, {
      allow: [read("app/[id] (a)/*.pem")],
      ask: [read("app/[id] (a)/b.pem")],
    });
  });

  test("a kill by name warns, and offers no standing answer", async () => {
    const { verdict, questions } = gateFor(surroundedProject(), { yes: true, allow: ["shell:*"] });
    await verdict(shell("killall node"));
    expect(questions).toMatchObject([{ warning: expect.stringContaining("by name"), standing: undefined }]);
  });

  test("a refusal carries the user's comment", async () => {
    const { gate } = gateFor(surroundedProject(), { answers: [{ answer: "no", comment: "keep it" }] });
    expect(await gate.permit([write("delete", "a.ts")], approved, never)).toEqual({
      outcome: "refused",
      reason: expect.stringContaining("keep it"),
      comment: "keep it",
    });
  });

  test("the flag that an unanswered question names does allow it", async () => {
    const project = surroundedProject();
    for (const effect of [
      read(".env"),
      push,
      network("x"),
      network("make db", true),
      shell("pkill x"),
      write("edit", project.outside),
    ]) {
      const { verdict, questions } = gateFor(project);
      await verdict(effect);
      const rule = /^--allow '?([^']+)'?$/.exec(questions[0].flag)[1];
      expect(await gateFor(project, { allow: [rule] }).verdict(effect), rule).toBe("allow");
    }
  });

  test("the announcement of a change to a secret file holds none of its text", async () => {
    const { verdict, events } = gateFor(surroundedProject(), { yes: true });
    await verdict({ kind: "write", change: { kind: "edit", path: ".env", before: "A=1", after: "A=1\nB=2" } });
    expect(events).toEqual([{ type: "change", change: { kind: "edit", path: ".env", before: "", after: "" } }]);
  });

  test("a change is announced only when no question shows it", async () => {
    const { verdict, events } = gateFor(surroundedProject(), { answers: [{ answer: "yes" }] });
    await verdict(write("edit", "a.ts"));
    await verdict(write("edit", "b.ts"));
    expect(events).toMatchObject([{ type: "change", change: { path: "a.ts" } }]);
  });
});

describe("read-only mode", () => {
  const allow = ["write:**", "delete:**", "shell:*", "shell:npm test", "network", "git", "push", "mcp:fs"];
  const lenient = (readOnly) => gateFor(surroundedProject(), { yes: true, allow, readOnly: () => readOnly });
  const scope = { ...approved, given: ["make"] };

  test.each([
    ...["create", "edit", "replace", "delete"].map((kind) => write(kind, "a.ts")),
    write("move", "c.ts", "a.ts"),
    ...["npm test", "make", "ls > x", "echo $(date)"].map((command) => shell(command)),
    network("npm install"),
    { kind: "git", action: "commit" },
    push,
    mcp(),
  ])("refuses %j, which --yes and grants otherwise allow", async (effect) => {
    expect(await lenient(false).verdict(effect, scope)).toBe("allow");
    expect(await lenient(true).verdict(effect, scope)).toBe("deny");
  });

  test("refuses to remember, and still reads", async () => {
    const { verdict } = lenient(true);
    expect(await verdict({ kind: "remember", fact: "x" })).toBe("deny");
    for (const effect of [read("a.ts"), shell("git log | head"), { kind: "web", target: "x" }, mcp({ readOnly: true })])
      expect(await verdict(effect)).toBe("allow");
  });
});

describe("a call to an MCP server", () => {
  const verdictOn = (effect, options, scope) => gateFor(surroundedProject(), options).verdict(effect, scope);

  test("asks, unless its server or that one tool is granted", async () => {
    expect(await verdictOn(mcp({ readOnly: true }))).toBe("ask");
    expect(await verdictOn(mcp(), { allow: ["mcp:fs"] })).toBe("allow");
    expect(await verdictOn(mcp(), { allow: ["mcp:fs/get"] })).toBe("allow");
    expect(await verdictOn(mcp(), { allow: ["mcp:fs/put", "mcp:f"] })).toBe("ask");
  });

  test("waits for the plan unless it only reads, or the task is a question", async () => {
    expect(await verdictOn(mcp(), { yes: true }, planning)).toBe("deny");
    expect(await verdictOn(mcp({ readOnly: true }), { yes: true }, planning)).toBe("allow");
    expect(await verdictOn(mcp(), {}, { ...planning, answering: true })).toBe("ask");
  });

  test("is denied offline when the server is remote", async () => {
    expect(await verdictOn(mcp({ remote: true }), { yes: true, offline: true })).toBe("deny");
    expect(await verdictOn(mcp(), { yes: true, offline: true })).toBe("allow");
  });

  test("is no way round the guard on secrets", async () => {
    const naming = (path) => verdictOn(mcp({ args: { paths: ["a.ts", path] } }), { yes: true, allow: ["mcp:fs"] });
    expect(await naming("settings")).toBe("ask");
    expect(await naming("~/.ssh/config")).toBe("deny");
    expect(await naming("../home/config.json")).toBe("deny");
    for (const harmless of ["../outside.txt", "a\0b", "x".repeat(9000)]) expect(await naming(harmless)).toBe("allow");
  });
});
