import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { tryLock } from "../../src/config/lock.ts";
import { ProjectFinder } from "../../src/index/project-finder.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { embeddingOllama, fillers } from "../support/embedding.ts";
import { fail } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";

const { signal } = new AbortController();
const files = { "auth.py": "def authenticate(user):\n    return user.verified\n", ...fillers(5) };
const isIndexed = (project) => existsSync(join(project.data, "index"));

function start(project, answer, server = "http://127.0.0.1:1", embedder = "nomic-embed-text") {
  const [confirm, notices] = [vi.fn(async () => answer), []];
  const finder = new ProjectFinder({
    project,
    workspace: new Workspace(project),
    server,
    settings: () => ({ embedding_model: embedder }),
    confirm,
    notify: (text) => notices.push(text),
  });
  onTestFinished(() => finder.close());
  const first = async (query) => (await finder.find(query, { limit: 1, signal }))[0]?.path;
  return { finder, confirm, notices, first };
}

test.each([true, false])("the answer %s is acted on and remembered", async (answer) => {
  const project = makeProject(files);
  const one = start(project, answer);
  await one.finder.beforeTask(signal);
  expect(await one.first("authenticate")).toBe("auth.py");
  expect(isIndexed(project)).toBe(answer);
  const two = start(project, !answer);
  await two.finder.beforeTask(signal);
  expect([one.confirm.mock.calls.length, two.confirm.mock.calls.length]).toEqual([1, 0]);
});

test("no answer builds nothing and is not remembered", async () => {
  const project = makeProject(files);
  await start(project, undefined).finder.beforeTask(signal);
  expect(isIndexed(project)).toBe(false);
  await start(project, true).finder.beforeTask(signal);
  expect(isIndexed(project)).toBe(true);
});

test("a nearly empty project is not asked about", async () => {
  const { finder, confirm } = start(makeProject(fillers(2)), true);
  await finder.beforeTask(signal);
  expect(confirm).not.toHaveBeenCalled();
});

test("in a home folder it says so, and searches without an index", async () => {
  const project = makeProject(files);
  vi.stubEnv("HOME", project.root).stubEnv("USERPROFILE", project.root);
  onTestFinished(() => vi.unstubAllEnvs());
  const { finder, confirm, notices, first } = start(project, true);
  await finder.beforeTask(signal);
  expect(notices).toEqual([expect.stringContaining("home folder")]);
  expect(confirm).not.toHaveBeenCalled();
  expect(await first("authenticate")).toBe("auth.py");
});

test("embedding runs between tasks, and waits for a task in any project", async () => {
  const [project, ollama] = [makeProject(files), await embeddingOllama()];
  const other = start({ ...makeProject(), home: project.home }, false);
  await other.finder.beforeTask(signal);
  const { finder, first } = start(project, true, ollama.host);
  await finder.beforeTask(signal);
  finder.afterTask();
  await sleep(400);
  expect(ollama.inputs).toEqual([]);
  other.finder.afterTask();
  await vi.waitFor(async () => expect(await first("login")).toBe("auth.py"), { timeout: 20_000 });
});

test("with no embedder, words are searched and nothing is said of it", async () => {
  const { finder, notices, first } = start(makeProject(files), true, undefined, "none");
  await finder.beforeTask(signal);
  finder.afterTask();
  await sleep(300);
  await finder.beforeTask(signal);
  expect([await first("authenticate"), notices]).toEqual(["auth.py", ["Indexing names and words."]]);
});

test("a new task stops an embedding request that is under way", async () => {
  let open = 0;
  const hang = (_, response) => {
    open++;
    return response.on("close", () => open--);
  };
  const { finder } = start(makeProject(files), true, (await embeddingOllama({ before: hang })).host);
  await finder.beforeTask(signal);
  finder.afterTask();
  await vi.waitFor(() => expect(open).toBe(1), { timeout: 20_000 });
  await finder.beforeTask(signal);
  await vi.waitFor(() => expect(open).toBe(0));
});

test("a failing embedder is reported at the next task, which still finds its code", async () => {
  const ollama = await embeddingOllama({ before: (_, response) => !fail(response, 500, "out of memory") });
  const { finder, notices, first } = start(makeProject(files), true, ollama.host);
  await finder.beforeTask(signal);
  await vi.waitFor(
    async () => {
      finder.afterTask();
      await sleep(300);
      await finder.beforeTask(signal);
      expect(notices.join()).toContain("out of memory");
    },
    { timeout: 20_000 },
  );
  expect(await first("authenticate")).toBe("auth.py");
});

test("a search does without an index that another holds, even if garbage is collected as it waits", async () => {
  const project = makeProject(files);
  const { finder, notices, first } = start(project, true);
  await finder.beforeTask(signal);
  onTestFinished(await tryLock(join(project.data, "index")));
  setFlagsFromString("--expose-gc");
  const collecting = setInterval(runInNewContext("gc"), 500);
  onTestFinished(() => clearInterval(collecting));
  expect([await first("authenticate"), notices.at(-1)]).toEqual(["auth.py", expect.stringContaining("is busy")]);
});
