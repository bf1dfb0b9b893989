import { once } from "node:events";
import { expect, test } from "vitest";
import { freeai } from "../support/freeai.ts";
import { embedder, fence, guidedModel, plan, scriptedOllama, send } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { editMean, rightMean, statsPackage } from "../support/tasks.ts";

const stub = { ...guidedModel, name: "copy:1b", tags: { remote_host: "https://example.com" } };

test.each([
  ["no server", ["-m", "tiny:1b", "fix it"], null, "ollama serve"],
  ["no model installed", ["fix it"], [], "freeai setup"],
  ["no model chosen", ["fix it"], [guidedModel], "freeai model use"],
  ["a missing model", ["-m", "other", "fix it"], [guidedModel], "freeai model pull other"],
  ["an embedder", ["-m", "nomic-embed-text", "fix it"], [embedder], "only makes embeddings"],
  ["a cloud name", ["-m", "big:120b-CLOUD", "fix it"], [guidedModel], "cloud model"],
  ["a cloud stub", ["-m", "copy:1b", "fix it"], [stub], "cloud model"],
  [
    "native calls that the model lacks",
    ["-m", "tiny:1b", "--tool-calling", "native", "fix it"],
    [guidedModel],
    "guided",
  ],
  ["an empty task", ["-m", "tiny:1b", " "], [guidedModel], "no task"],
  ["a task larger than the window", ["-m", "tiny:1b", "fix it ".repeat(9000)], [guidedModel], "--context"],
  ["an unknown flag", ["--yse", "fix it"], [guidedModel], "--yse"],
])("%s exits 2 with the cure, and sends and changes nothing", async (_, args, models, cure) => {
  const project = makeProject(statsPackage, { git: true });
  const ollama = models && (await scriptedOllama([], { models }));
  const { code, stderr } = await freeai(project, ["run", "--yes", ...args], { ollama });
  expect([code, stderr]).toEqual([2, expect.stringContaining(cure)]);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(ollama?.requests ?? []).toEqual([]);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a task needs --yes with no terminal, and -c goes on from it", async () => {
  const project = makeProject(statsPackage);
  const ollama = await scriptedOllama([plan(editMean), plan(editMean), fence(rightMean), "It divides."]);
  const run = (...args) => freeai(project, ["run", "-m", "tiny:1b", ...args], { ollama });
  expect(await run("fix mean()")).toMatchObject({ code: 3, stdout: expect.stringContaining("--yes") });
  const { code, result } = await run("--yes", "--json", "fix mean()");
  expect([code, result]).toMatchObject([
    0,
    { type: "result", status: "done", verdict: "checked", changedFiles: ["src/stats.js"] },
  ]);
  await run("-c", "what does it do now?");
  expect(JSON.stringify(ollama.requests.at(-1).messages)).toMatch(/Earlier task \(done\): fix mean[\s\S]*xs.length/);
});

test.each(["before the headers", "in mid-stream"])(
  "an interrupt %s closes the connection and exits 130",
  async (when) => {
    let child;
    let closed;
    const ollama = await scriptedOllama([
      (_, response) => {
        if (when === "in mid-stream") send(response, { content: "{" });
        closed = once(response, "close");
        child.kill("SIGINT");
      },
    ]);
    const onStart = (started) => {
      child = started;
    };
    const { code, result } = await freeai(makeProject(), ["run", "--json", "-m", "tiny:1b", "fix it"], {
      ollama,
      onStart,
    });
    await closed;
    expect([code, result.status]).toEqual([130, "interrupted"]);
  },
);

test.each([
  ["a.yml", "size: 20\n"],
  ["a.toml", "size = 20\n"],
  ["a.json", '{ "size": 20 }\n'],
  ["a.css", "p { order: 20; }\n"],
  ["a.html", "<p>20</p>\n"],
])("the built program loads the parser for %s", async (path, text) => {
  const project = makeProject({ [path]: text });
  const ollama = await scriptedOllama([
    plan({ action: "edit", path, what: "50" }),
    fence(text.replace("20", "50").trim()),
  ]);
  await freeai(project, ["run", "--yes", "-m", "tiny:1b", `change ${path}`], { ollama });
  expect(project.read(path)).toBe(text.replace("20", "50"));
});
