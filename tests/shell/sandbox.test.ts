import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { seatbelt } from "../../src/shell/seatbelt.ts";
import { makeProject } from "../support/project.ts";
import { hasBubblewrap, never, shellIn } from "../support/shell.ts";

afterEach(() => vi.unstubAllEnvs());

async function listening() {
  const server = createServer((_, response) => response.end("from outside"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return { server, port: server.address().port };
}

async function freePort() {
  const { server, port } = await listening();
  await once(server.close(), "close");
  return port;
}

const fetching = (port) => `node -e 'fetch("http://127.0.0.1:${port}").then(r => r.text()).then(console.log)'`;
const installed = (program) => spawnSync(program, ["--help"]).error === undefined;

describe.runIf(hasBubblewrap)("bubblewrap", () => {
  test("the project and a lasting /tmp are writable; .git and the rest are not", async () => {
    const project = makeProject({ "nested/.git/config": "" }, { git: false });
    project.git("init");
    const { run } = shellIn(project);
    expect(await run("touch made /tmp/kept-by-freeai $TMPDIR/x")).toMatchObject({ code: 0 });
    expect(await run("ls made /tmp/kept-by-freeai")).toMatchObject({ code: 0 });
    expect(existsSync("/tmp/kept-by-freeai")).toBe(false);
    for (const path of ["../beside", ".git/new", "nested/.git/new"]) {
      expect(await run(`touch ${path}`), path).toMatchObject({ code: 1, blocked: "files" });
      expect(project.has(path)).toBe(false);
    }
    expect((await run("touch by-reader", { reader: true })).code).toBe(1);
  });

  test("credentials and freeai's home are hidden, and skills are not", async () => {
    const project = makeProject();
    const files = {
      "user/.ssh/config": "hidden",
      "user/.npmrc": "hidden",
      "home/config.json": "hidden",
      "home/skills/a.sh": "shown",
    };
    for (const [name, text] of Object.entries(files)) project.write(`../${name}`, text);
    vi.stubEnv("HOME", join(dirname(project.root), "user"));
    vi.stubEnv("SOME_API_KEY", "hidden");
    const { output } = await shellIn(project).run(`cd ..; cat ${Object.keys(files).join(" ")}; echo $SOME_API_KEY`);
    expect(output).toContain("shown");
    expect(output).not.toContain("hidden");
  });

  test("a blocked local service is named as such, and the wider rerun reaches it", async () => {
    const { port } = await listening();
    const command = fetching(port);
    const result = await shellIn(makeProject()).use("shell", { command });
    expect(result).toMatchObject({ ok: false, output: expect.stringContaining("not a bug") });
    expect(result.wider.effects).toEqual([{ kind: "network", command, unconfined: false }]);
    expect(await result.wider.run(never)).toMatchObject({ ok: true, output: "from outside" });
  });

  test("a port that is closed outside too is not blamed on the sandbox", async () => {
    expect(await shellIn(makeProject()).run(fetching(await freePort()))).toMatchObject({ code: 1, blocked: undefined });
  });

  test("a job's port is open to the user and to later commands until it stops, while the job reaches nothing", async () => {
    const [port, outside] = [await freePort(), await listening()];
    const project = makeProject({
      "server.js": `const reach = () => fetch("http://127.0.0.1:${outside.port}").then(() => "open", () => "confined");
        http = require("http").createServer(async (_, response) => response.end(await reach())).listen(${port});`,
    });
    const { use, run } = shellIn(project);
    await use("shell", { command: "node server.js", background: true });
    const get = async () => (await fetch(`http://127.0.0.1:${port}`)).text();
    expect(await vi.waitFor(get, 10_000)).toBe("confined");
    expect((await run(fetching(port))).output).toBe("confined\n");
    await use("shell", { command: "kill j1" });
    await expect(get()).rejects.toThrow();
  });

  test("a socket under /tmp, such as an agent's, is out of reach even when it is named", async () => {
    const folder = mkdtempSync("/tmp/freeai-socket-");
    const server = createServer().listen(join(folder, "agent"));
    onTestFinished(() => {
      server.close();
      rmSync(folder, { recursive: true });
    });
    vi.stubEnv("SSH_AUTH_SOCK", join(folder, "agent"));
    expect((await shellIn(makeProject()).run(`test -S ${folder}/agent`)).code).toBe(1);
  });

  test("a linked worktree elsewhere can still read its repository", async () => {
    const project = makeProject({ a: "" }, { git: true });
    const root = mkdtempSync("/tmp/freeai-tree-");
    onTestFinished(() => rmSync(root, { recursive: true }));
    project.git("worktree", "add", root);
    expect((await shellIn({ ...project, root }).run("git log --oneline")).output).toContain("Start");
  });

  const listens =
    'require("net").createServer().listen(0, "127.0.0.1", function () { require("net").connect(this.address().port, "127.0.0.1", process.exit) })';
  test.for([
    ["npm", "npm test", { "package.json": '{"scripts":{"test":"node t.js"}}', "t.js": listens }],
    ["pytest", "pytest -q", { "test_a.py": "def test_a(tmp_path):\n    (tmp_path / 'x').write_text('')\n" }],
    [
      "go",
      "go test -vet=off ./...",
      {
        "go.mod": "module a\n",
        "a_test.go": 'package a\nimport "testing"\nfunc TestA(t *testing.T) { t.TempDir() }\n',
      },
    ],
    [
      "cargo",
      "cargo test --lib",
      {
        "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n',
        "src/lib.rs": "#[test]\nfn a() {}\n",
        ".gitignore": "target\nCargo.lock",
      },
    ],
  ])("%s runs its tests and leaves no litter", async ([program, command, files], { skip }) => {
    skip(!installed(program));
    const project = makeProject(files, { git: true });
    const { code, output } = await shellIn(project).run(command);
    expect(code, output).toBe(0);
    expect(project.git("status", "--short")).toBe("");
    expect(project.has(".pytest_cache")).toBe(false);
  });
});

test("the Seatbelt profile orders its rules from wide to narrow, and quotes paths", () => {
  const confinement = {
    root: "/p",
    temp: "/t",
    writable: ['/p "x"'],
    readOnly: [],
    hidden: ["/h"],
    shown: ["/h/skills"],
  };
  const lines = (network) => seatbelt({ ...confinement, network })[2].split("\n");
  expect(lines(true).slice(2, 6)).toEqual([
    "(deny file-write*)",
    expect.stringMatching(/^\(allow file-write\* .*\(subpath "\/t"\) \(subpath "\/p \\"x\\""\)\)$/),
    '(deny file-read* file-write* (subpath "/h"))',
    '(allow file-read* (subpath "/h/skills"))',
  ]);
  expect(lines(true).join()).not.toContain("network");
  expect(lines(false)).toContain("(deny network-outbound)");
});
