import { afterEach, expect, test, vi } from "vitest";
import { freeai } from "../support/freeai.ts";
import { call, nativeModel, scriptedOllama } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { atPrompt } from "../ui/fixtures.ts";
import {
  configure,
  configuredAssistant,
  everything,
  everythingOverHttp,
  filesystem,
  isAlive,
  unruly,
} from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

const pidsFile = (project) => `${project.root}/../pids`;
const pidsOf = (project) => (project.has("../pids") ? project.read("../pids").trim().split("\n").map(Number) : []);
const bell = (project, way, more) => ({ ...unruly(way, pidsFile(project)), ...more });
const ring = (text) => call("bell__ring_bell", { text });
const offered = (request) => request.tools.map((tool) => tool.function).filter(({ name }) => name.includes("__"));

function withServers(serversOf, replies, options, project = makeProject({ "a.txt": "one\n" })) {
  return configuredAssistant(project, { mcp_servers: serversOf(project) }, replies, options);
}

test.each(["stdio", "http"])("the reference server answers over %s, offered by its own schema", async (way) => {
  const entry = way === "http" ? { url: (await everythingOverHttp()).url } : everything;
  const { run, requests, told, asked } = await withServers(
    () => ({ demo: entry }),
    [call("demo__get-sum", { a: "17", b: 25 }), "42."],
    { answers: [{ answer: "yes" }] },
  );
  expect(await run("what does the demo server give as the sum of 17 and 25?")).toMatchObject({ status: "answered" });
  expect(offered(requests[0])[0]).toMatchObject({
    name: "demo__get_sum",
    description: "Returns the sum of two numbers",
    parameters: { properties: { a: { type: "number", description: "First number" } }, required: ["a", "b"] },
  });
  expect(offered(requests[0]).length).toBeLessThanOrEqual(8);
  expect(asked).toMatchObject([{ question: "Call get-sum on the MCP server demo?" }]);
  expect(told(1)).toBe("The sum of 17 and 25 is 42.");
});

test("what the filesystem server changes is reported, and undo takes it back", async () => {
  const edits = [{ oldText: "one", newText: "two" }];
  const { run, project } = await withServers(
    (project) => ({ files: filesystem(project.root) }),
    [call("plan", { steps: ["Change it"] }), call("files__edit_file", { path: "a.txt", edits }), "Done."],
  );
  expect(await run("use the files server to edit a.txt")).toMatchObject({ status: "done", changedFiles: ["a.txt"] });
  expect(project.read("a.txt")).toBe("two\n");
  await freeai(project, ["undo", "--yes"]);
  expect(project.read("a.txt")).toBe("one\n");
});

test("a listed server starts only for a call, and a task that it does not fit is offered nothing", async () => {
  const servers = (project) => ({ bell: bell(project, "plain") });
  const first = await withServers(servers, ["Hello."]);
  await first.run("hi");
  await first.assistant.close();
  const { project } = first;
  const replies = ["No.", "Perhaps.", ring("x"), "Rung.", "Yes."];
  const { run, requests, assistant } = await withServers(servers, replies, {}, project);
  await run("what is in a.txt?");
  await run("does the bell ring?");
  expect(requests.map((request) => offered(request).length)).toEqual([0, 1]);
  expect(pidsOf(project)).toHaveLength(1);
  await run("are you sure?");
  expect(pidsOf(project).map(isAlive)).toEqual([false, true]);
  await assistant.close();
  expect(pidsOf(project).some(isAlive)).toBe(false);
});

test("a server behind a wrapper ends even when freeai is killed", async () => {
  const project = makeProject();
  const { command, args } = bell(project, "plain");
  configure(project, { mcp_servers: { bell: { command: "sh", args: ["-c", '"$@"; true', "sh", command, ...args] } } });
  let child;
  const ollama = await scriptedOllama([() => void child.kill("SIGKILL")]);
  await freeai(project, ["run", "-m", nativeModel.name, "does the bell ring?"], {
    ollama,
    onStart: (started) => (child = started),
  });
  expect(pidsOf(project)).toHaveLength(1);
  await expect.poll(() => pidsOf(project).some(isAlive)).toBe(false);
});

test("servers that are missing, silent, garbled or miswritten are named, and cost only their own tools", async () => {
  const { run, notices, told } = await withServers(
    (project) => ({
      gone: { command: "no-such-program" },
      mute: bell(project, "silent", { timeout: 1 }),
      garbled: bell(project, "garbled", { timeout: 1 }),
      keyless: { command: "x", env: { KEY: `\${NOT_SET}` } },
      typo: { command: "x", arg: [] },
      bell: bell(project, "noisy"),
    }),
    [ring("twice"), "It does."],
  );
  await run("does the bell ring, or mute, or garbled?");
  expect(told(1)).toBe("rang twice");
  expect(notices()).toMatch(/gone failed: it could not start; it said: .*no-such-program.*not found/);
  expect(notices()).toContain("mute failed: it gave no answer in 1 s");
  expect(notices()).toMatch(/garbled failed: .*not MCP: <html>/);
  expect(notices()).toContain("keyless failed: it needs the environment variable NOT_SET");
  expect(notices()).toMatch(/"typo": Unrecognized key: "arg"/);
});

test("a server that crashes, hangs or answers nonsense fails that call, and is started again", async () => {
  const { run, told } = await withServers(
    (project) => ({ bell: bell(project, "plain", { timeout: 2 }) }),
    [ring("crash"), ring("hang"), ring("malformed"), ring("again"), "Mostly."],
  );
  expect(await run("does the bell ring?")).toMatchObject({ status: "answered" });
  expect(told(1)).toBe("The MCP server bell failed: it exited with 1; it said: Error: the bell cracked.");
  expect(told(2)).toContain("no answer in 2 s");
  expect(told(3)).toMatch(/Invalid result/);
  expect(told(4)).toBe("rang again");
});

test("an interrupt ends the wait for a call", async () => {
  const stop = new AbortController();
  const hang = () => setTimeout(() => stop.abort(), 300) && ring("hang");
  const { run } = await withServers((project) => ({ bell: bell(project, "plain") }), [hang]);
  expect(await run("does the bell ring?", {}, stop.signal)).toMatchObject({ status: "interrupted" });
});

test("long output is shortened and kept, and a key reaches the server but not the model", async () => {
  vi.stubEnv("MY_BELL", "s3cr3t-value");
  const { run, told, assistant, events } = await withServers(
    (project) => ({ bell: bell(project, "plain", { env: { BELL_KEY: `\${MY_BELL}` } }) }),
    [ring("long"), ring("x"), "Yes."],
  );
  await run("does the bell ring?");
  expect(told(1).length).toBeLessThan(8000);
  expect(assistant.output("c1")).toContain("of 2500\n");
  expect(told(2)).toBe("rang [masked secret]");
  expect(JSON.stringify(events)).not.toContain("s3cr3t");
});

test("a call needs a yes or a grant", async () => {
  const attempt = async (allow) => {
    const { run } = await withServers((project) => ({ bell: bell(project, "plain") }), [ring("x"), "Yes."], {
      answers: [],
      allow,
    });
    return (await run("does the bell ring?")).status;
  };
  expect(await Promise.all([attempt([]), attempt(["mcp:bell"])])).toEqual(["needs-approval", "answered"]);
});

test("read-only mode offers only the tools that read", async () => {
  const { run, requests } = await withServers((project) => ({ files: filesystem(project.root) }), ["No."], {
    settings: { read_only: true },
  });
  await run("does the files server read, write or move a file?");
  const names = offered(requests[0]).map(({ name }) => name);
  expect(names).toContain("files__read_file");
  expect(names.join()).not.toMatch(/write|move|edit|create/);
});

test("offline, a remote server is not reached", async () => {
  const real = fetch;
  const reached = [];
  vi.stubGlobal("fetch", (url, init) => (String(url).includes(".invalid") ? reached.push(url) : real(url, init)));
  const { run, notices } = await withServers(() => ({ far: { url: "https://far.invalid/mcp" } }), ["No."], {
    settings: { offline: true },
  });
  await run("what does the far server say?");
  vi.unstubAllGlobals();
  expect(notices()).toContain("far is not on this machine, and freeai is offline");
  expect(reached).toEqual([]);
});

test("a server added at the prompt serves the next task, and its question shows the arguments", async () => {
  const { pty, project } = await atPrompt([ring("gently"), "It rang."], { model: nativeModel.name });
  const { command, args } = bell(project, "plain");
  await pty.enter(`/mcp add bell -- ${[command, ...args].map((word) => `"${word}"`).join(" ")}`);
  await pty.sees("bell works");
  await pty.enter("does the bell ring?");
  await pty.sees('"text": "gently"');
  await pty.answer("Call ring-bell on the MCP server bell?", "Yes");
  await pty.sees("It rang.");
  await pty.enter("/done");
  await pty.exited;
  expect(pidsOf(project).map(isAlive)).toEqual([false, false]);
});
