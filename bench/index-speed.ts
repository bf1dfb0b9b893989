// Time and memory of the names-and-words index, against Aider's repo map. See docs/search.md.
//   npx tsx bench/index-speed.ts --lines 300000 [--vectors] [--aider PATH] [--freeai bin/freeai.js] FOLDER...
// The tree is drawn from the folders' source files in the order of a hash, so that every size has the same mix.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { languageOf } from "../src/code/language.ts";
import { hashOf } from "../src/index/hash.ts";
import { medianTimes } from "./measure.ts";

const { values: flags, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    lines: { type: "string", default: "300000" },
    aider: { type: "string" },
    freeai: { type: "string", default: "bin/freeai.js" },
    vectors: { type: "boolean" },
    keep: { type: "boolean" },
  },
});
const scratch = mkdtempSync(join(tmpdir(), "freeai-bench-"));
const tree = join(scratch, "tree");
// Nothing listens on port 1, so nothing is embedded.
const env = { PATH: process.env.PATH, HOME: scratch, FREEAI_HOME: join(scratch, "home"), OLLAMA_HOST: "127.0.0.1:1" };
const printPeak = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

/** Answers at once with made-up vectors, so that an embedded index can be timed without hours of embedding. */
const standIn = `
  const server = require("node:http").createServer(async (request, response) => {
    const { input = [] } = await require("node:stream/consumers").json(request).catch(() => ({}));
    const embeddings = input.map(() => Array.from({ length: 768 }, () => (Math.random() * 100) | 0));
    response.end(JSON.stringify({ models: [{ name: "nomic-embed-text:latest", digest: "0" }], embeddings }));
  });
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));`;

function run(command: string, args: string[]) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: tree, env, encoding: "utf8", maxBuffer: 1e9 });
  if (status !== 0) throw new Error(`${command} failed: ${stderr}`);
  return { ms: performance.now() - started, stdout, stderr };
}

const freeai = (...args: string[]) => run(process.execPath, [resolve(flags.freeai), ...args]);
const show = (what: string, ms: number) => console.log(`${what}: ${(ms / 1000).toFixed(3)} s`);

function drawTree(): string {
  const sources = folders.flatMap((folder, index) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => languageOf(path)?.kind === "code" && !path.includes("site-packages"))
      .map((path) => ({ from: join(folder, path), to: join(`${index}`, path.replaceAll("node_modules", "modules")) }))
      .map((source) => ({ ...source, order: hashOf(source.to) })),
  );
  let [lines, files] = [0, 0];
  for (const { from, to } of sources.sort((a, b) => a.order.localeCompare(b.order))) {
    if (lines >= Number(flags.lines)) break;
    if (!statSync(from).isFile()) continue;
    const bytes = readFileSync(from);
    mkdirSync(dirname(join(tree, to)), { recursive: true });
    writeFileSync(join(tree, to), bytes);
    lines += bytes.toString().split("\n").length - 1;
    files++;
  }
  run("git", ["init", "-q"]);
  run("git", ["add", "-A"]);
  run("git", [
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.com",
    "-c",
    "gc.auto=0",
    "commit",
    "-qm",
    "Tree",
  ]);
  return `${lines} lines in ${files} files`;
}

try {
  console.log(drawTree());
  const query = "close idle connections after a timeout";
  show("search with no index", freeai("search", query).ms);

  const build = run(process.execPath, ["--import", printPeak, resolve(flags.freeai), "index"]);
  console.log(
    build.stdout.split("\n")[0],
    `Peak ${Math.round(Number(/peak (\d+)/.exec(build.stderr)?.[1]) / 1024)} MB.`,
  );
  show("first build", build.ms);

  const trials = {
    "node -e 0": async () => run(process.execPath, ["-e", "0"]).ms,
    "refresh, nothing changed": async () => freeai("index").ms,
    "search with the index": async () => freeai("search", query).ms,
  };
  for (const [what, ms] of await medianTimes(trials, 5)) show(what, ms);

  if (flags.vectors) {
    const server = spawn(process.execPath, ["-e", standIn]);
    try {
      env.OLLAMA_HOST = `127.0.0.1:${Number(await once(server.stdout, "data"))}`;
      show("storing made-up vectors", freeai("index").ms);
      for (const [what, ms] of await medianTimes(trials, 5)) show(`with vectors, ${what}`, ms);
    } finally {
      server.kill();
    }
  }

  if (flags.aider) {
    // A price list in its cache keeps Aider from trying to download one.
    mkdirSync(join(scratch, ".aider/caches"), { recursive: true });
    writeFileSync(join(scratch, ".aider/caches/model_prices_and_context_window.json"), '{"none":{}}');
    Object.assign(env, { LITELLM_LOCAL_MODEL_COST_MAP: "True", OPENAI_API_KEY: "unused" });
    const quiet = ["--no-check-update", "--no-analytics", "--no-gitignore", "--no-show-release-notes", "--yes-always"];
    const map = run(flags.aider, ["--show-repo-map", "--model", "gpt-4", ...quiet]);
    if (!map.stdout.includes("⋮")) throw new Error(`Aider printed no map: ${map.stdout}`);
    show("Aider's cold repo map", map.ms);
  }
} finally {
  if (flags.keep) console.log(`Kept ${scratch}`);
  else rmSync(scratch, { recursive: true, force: true });
}
