import { join } from "node:path";
import { expect, test } from "vitest";
import { embeddingOllama, fillers } from "../support/embedding.ts";
import { freeai } from "../support/freeai.ts";
import { fail } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";

const files = { "auth.py": "def authenticate(user):\n    return user.verified\n", ...fillers(5) };
const search = async (project, query, options) => {
  const { stdout, stderr } = await freeai(project, ["search", query, "--json"], options);
  return { hits: JSON.parse(stdout), stderr };
};

test("two indexers at once embed each text once, and search then finds by meaning", async () => {
  const project = makeProject({ ...files, "blob.js": `var a="${"x ".repeat(25_000)}";` });
  const ollama = await embeddingOllama();
  const runs = await Promise.all([1, 2].map(() => freeai(project, ["index"], { ollama })));
  expect(runs.map(({ code }) => code)).toEqual([0, 0]);
  expect(runs.map(({ stderr }) => stderr).join()).toMatch(/Skipped.*blob\.js/);
  expect(ollama.inputs).toHaveLength(6);
  expect((await search(project, "login", { ollama })).hits[0]).toEqual({
    path: "auth.py",
    startLine: 1,
    endLine: 2,
    symbol: "authenticate",
    score: expect.any(Number),
  });

  project.write("new.py", "x = 1\n");
  expect((await freeai(project, ["index", "--status"])).stdout).toMatch(/6 files, 6 chunks\. 1 file changed.*6 of 6/s);
  expect((await freeai(project, ["index", "--rebuild"], { ollama })).stdout).toContain("Embedded 6 new");
});

test("without the embedder, index succeeds and names the command that adds it", async () => {
  const { code, stdout } = await freeai(makeProject(files), ["index"], {
    ollama: await embeddingOllama({ models: [] }),
  });
  expect([code, stdout]).toEqual([0, expect.stringContaining("freeai model pull nomic-embed-text")]);
});

test("a failing embedder gives its reason, and words still work", async () => {
  const project = makeProject(files);
  const ollama = await embeddingOllama({ before: (_, response) => !fail(response, 500, "out of memory") });
  const { code, stderr } = await freeai(project, ["index"], { ollama });
  expect([code, stderr]).toEqual([1, expect.stringContaining("out of memory")]);
  expect((await search(project, "authenticate", { ollama })).hits[0].path).toBe("auth.py");
});

test("when LanceDB's probe dies, index says why and search does without", async () => {
  const project = makeProject(files);
  project.write("../die.cjs", 'if (process.argv[1].endsWith("probe.js")) process.kill(process.pid, "SIGKILL");');
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(project.root, "../die.cjs"))}` };
  const { code, stderr } = await freeai(project, ["index"], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining("LanceDB cannot run on this machine")]);
  expect((await search(project, "authenticate", { env })).hits[0].path).toBe("auth.py");
});

test("a project large enough to be parsed in threads is indexed whole", async () => {
  const project = makeProject({ ...files, ...fillers(250) });
  expect((await freeai(project, ["index"])).stdout).toContain("251 files, 251 chunks");
  expect((await search(project, "step_249")).hits[0]).toMatchObject({ path: "lib/part249.py", symbol: "step_249" });
});
