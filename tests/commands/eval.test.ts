import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { commandIn } from "../../src/commands/match.ts";
import { buildProgram } from "../../src/commands/program.ts";
import { saveSettings } from "../../src/config/settings.ts";
import { ownTasksFolder, readSet } from "../../src/evals/sets.ts";
import { question, result, shop, standIn } from "../evals/support.ts";
import { freeai } from "../support/freeai.ts";
import { fakeHost } from "../support/host.ts";
import { call, nativeModel, scriptedOllama } from "../support/ollama.ts";
import { scriptedOpenAi } from "../support/openai.ts";
import { makeProject, scratchFolder } from "../support/project.ts";

const right = result({ status: "answered", text: "b/tax.js" });
const wrong = result({ status: "answered", text: "no idea", verdict: "checked" });

/** A set of questions, and a way to run it with a script that stands in for freeai. */
async function suiteOf(count, folder = "set") {
  const tasks = Array.from({ length: count }, () => question(["b/tax.js"]));
  const project = makeProject({ [`${folder}/shop.toml`]: stringify({ repository: shop, task: tasks }) });
  const ollama = await scriptedOllama([], { routes: { "/api/generate": () => ({ done: true }) } });
  const evaluate = (bin, args = [], more = {}) =>
    freeai(project, ["eval", "-y", "--set", folder, "--bin", bin, "-m", "tiny:1b", ...args], { ollama, ...more });
  return { project, ollama, tasks, evaluate };
}

/** The script, which also adds a line to a file each time that it runs. */
function noting(line, script) {
  const file = join(scratchFolder(), "runs");
  const bin = standIn(`fs.appendFileSync(${JSON.stringify(file)}, ${line} + "\\n"); ${script(JSON.stringify(file))}`);
  return { bin, lines: () => (existsSync(file) ? readFileSync(file, "utf8").trimEnd().split("\n") : []) };
}

test("saves results, and exits with 1 only on a real regression", async () => {
  const { project, evaluate } = await suiteOf(5);
  const first = await evaluate(standIn(right), ["--save", "base.json"]);
  expect(first.stdout).toMatch(/Solved +5 of 5 \(100%\)\n95% interval +57% to 100%/);
  expect(JSON.parse(project.read("base.json"))).toMatchObject({ version: 1, summaries: [{ solved: 5 }] });

  const worse = await evaluate(standIn(wrong), ["--compare", "base.json"]);
  expect(worse.stdout).toMatch(/Checked but wrong +5 of 5.*0 gained, 5 lost \(p = 0.031\): a regression/s);
  expect([first.code, worse.code]).toEqual([0, 1]);
});

test("two settings take turns from a cold cache, one model after the other", async () => {
  const { ollama, evaluate } = await suiteOf(1);
  const config = "JSON.parse(fs.readFileSync(process.env.FREEAI_HOME + '/config.json'))";
  const { bin, lines } = noting(`${config}.active_model[0] + ${config}.assistance_level`, () => right);
  const { stdout } = await evaluate(bin, [
    "-m",
    "big:14b",
    "--ab",
    "assistance_level=low,ultra",
    "--trials=2",
    "--json",
  ]);
  expect(lines().join(" ")).toBe("tlow tultra tlow tultra blow bultra blow bultra");
  expect(ollama.paths.filter((path) => path === "/api/generate")).toHaveLength(8);
  const { summaries, comparisons } = JSON.parse(stdout);
  expect(summaries[1]).toMatchObject({ entrant: "tiny:1b assistance_level=ultra", tasks: 1, attempts: 2, solved: 2 });
  expect(comparisons).toHaveLength(2);
});

test.skipIf(process.platform === "win32")("an interrupted run resumes, and a finished one does not", async () => {
  const { evaluate } = await suiteOf(2);
  const interrupt = 'process.kill(process.ppid, "SIGINT"); setInterval(() => {}, 99)';
  const { bin, lines } = noting("1", (file) => `if (fs.statSync(${file}).size === 4) {${interrupt}} else {${right}}`);
  expect(await evaluate(bin)).toMatchObject({ code: 130, stderr: expect.stringContaining("resumes") });
  expect((await evaluate(bin)).stdout).toContain("2 of 2");
  expect(lines()).toHaveLength(3);
  await evaluate(bin);
  expect(lines()).toHaveLength(5);
});

test("scores the model of the active server, with its key and with no Ollama", async () => {
  const { project, ollama } = await suiteOf(1);
  const { url, requests } = await scriptedOpenAi(["It is in b/tax.js."], { key: "sesame" });
  const servers = [{ name: "llama", url, key_variable: "LLAMA_KEY" }];
  await saveSettings(project.home, { servers, active_server: "llama", fallback_servers: ["ollama"] });
  const evaluate = (...args) =>
    freeai(project, ["eval", "-y", "--set", "set", ...args], { ollama, env: { LLAMA_KEY: "sesame" } });

  expect(JSON.parse((await evaluate("--json")).stdout).summaries).toMatchObject([{ entrant: "coder.gguf", solved: 1 }]);
  expect([requests.length, ollama.paths]).toEqual([1, []]);
  expect(await evaluate("--replay", "x")).toMatchObject({ code: 2, stderr: expect.stringContaining("only Ollama") });
});

test("a blind set shows and keeps only totals", async () => {
  const { project, tasks, evaluate } = await suiteOf(1, "set-aside");
  const { stdout, stderr } = await evaluate(standIn(wrong), ["--json"]);
  expect(JSON.parse(stdout).summaries).toMatchObject([{ attempts: 1, solved: 0 }]);
  expect(stdout + stderr).not.toMatch(new RegExp(`${tasks[0].id}|MISSED`));
  expect(existsSync(join(project.home, "data/evals"))).toBe(false);
  expect(await evaluate(standIn(wrong), ["--out", "x"])).toMatchObject({ code: 2 });
});

test.each([
  [["--save", "package.json"], "holds no results"],
  [["--compare", "none.json"], "does not exist"],
  [["--ab", "sandbox=on,off"], "KEY=A,B"],
  [["--trials", "0"], "from 1 to 100"],
  [["-m", "absent:1b"], "not installed"],
])("refuses %s before any task runs", async (args, cause) => {
  const { project, evaluate } = await suiteOf(1);
  project.write("package.json", '{"name":"mine"}');
  const { bin, lines } = noting("1", () => right);
  expect(await evaluate(bin, args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect([lines(), project.read("package.json")]).toEqual([[], '{"name":"mine"}']);
});

test("drafts a task from a session, in the project as it was, with no secret", async () => {
  const files = { "price.js": "exports.price = 1\r\n", ".env": "KEY=1\n" };
  const project = makeProject({ ...files, "test.js": "require('assert').equal(require('./price').price, 2)\n" });
  const edit = { path: "price.js", old: "price = 1", new: "price = 2" };
  const replies = [call("plan", { steps: [{ action: "open", what: "set it" }] }), call("edit", edit), "Done."];
  const run = ["run", "-y", "-m", nativeModel.name, "--test", "node test.js", "make the price 2"];
  await freeai(project, run, { ollama: await scriptedOllama(replies) });
  const [session] = readdirSync(join(project.data, "sessions"));

  expect((await freeai(project, ["eval", "add", session.slice(0, 4)])).stdout).toContain("Drafted");
  const [task] = readSet(ownTasksFolder(project.home)).tasks;
  expect(task).toMatchObject({ draft: true, request: "make the price 2", test: "node test.js" });
  expect(readdirSync(task.repository.folder)).toEqual(["price.js", "test.js"]);
  expect(readFileSync(join(task.repository.folder, "price.js"), "utf8")).toBe(files["price.js"]);
  expect(project.read("price.js")).toBe("exports.price = 2\r\n");
  expect((await freeai(project, ["eval", "--verify", "--only", task.id])).stdout).toContain("1 of 1 judges");
});

test("a sentence that starts with the word stays a task", () => {
  const program = buildProgram(fakeHost(makeProject()));
  expect(commandIn("eval is unsafe, remove it", program)).toBeUndefined();
  expect(commandIn("eval --model tiny:1b", program)).toEqual(["eval", "--model", "tiny:1b"]);
});
