// Remakes docs/task.svg: runs one real task against Ollama, in a scratch project, and draws the terminal as SVG.
// Usage: npm run build && npx tsx scripts/screenshot.ts [MODEL] [PATH/TO/freeai.js]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { svgOf } from "./screenshot-svg.ts";

const inCheckout = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const [model = "smollm2:1.7b", bin = inCheckout("bin/freeai.js")] = process.argv.slice(2);

const task = "fix the failing test: slugify does not lowercase the title";
const files = {
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  "slug.js": `export function slugify(title) {
  const words = title.trim().split(/\\s+/);
  return words.join("-");
}
`,
  "slug.test.js": `import assert from "node:assert";
import test from "node:test";
import { slugify } from "./slug.js";

test("a slug is lowercase", () => {
  assert.equal(slugify("Hello World"), "hello-world");
});
`,
};

const scratch = mkdtempSync(join(tmpdir(), "freeai-picture-"));
const [project, home] = [join(scratch, "blog"), join(scratch, "home")];
for (const folder of [project, home]) mkdirSync(folder);
for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
writeFileSync(join(home, "config.json"), JSON.stringify({ active_model: model }));

const size = { cols: 88, rows: 60 };
const terminal = new xterm.Terminal({ ...size, allowProposedApi: true });
const { NO_COLOR, CI, ...env } = process.env;
const freeai = spawn(process.execPath, [resolve(bin)], {
  ...size,
  name: "xterm-256color",
  cwd: project,
  env: { ...env, FREEAI_HOME: home },
});
freeai.onData((data) => terminal.write(data));

function shown(): string {
  const { active } = terminal.buffer;
  const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row)?.translateToString().trimEnd());
  return lines.join("\n").trimEnd();
}

async function waitFor(pattern: RegExp): Promise<void> {
  const deadline = Date.now() + 300_000;
  while (!pattern.test(shown())) {
    if (Date.now() > deadline) throw new Error(`Waited five minutes for ${pattern}:\n${shown()}`);
    await sleep(200);
  }
}

try {
  await waitFor(/task>/);
  freeai.write(`${task}\r`);
  for (;;) {
    await sleep(1000);
    await waitFor(/\ntask>\n|\n {2}(Yes|No)\n/);
    if (!/(Run `npm test`|Carry out this plan)\?\n→ Yes\n {2}No\n/.test(shown())) break;
    freeai.write("\r");
  }
  console.log(shown());
  // The picture must show a task that really succeeded.
  if (spawnSync(process.execPath, ["--test"], { cwd: project }).status !== 0) throw new Error("The test still fails.");
  writeFileSync(inCheckout("docs/task.svg"), svgOf(terminal, shown().split("\n").length));
} finally {
  freeai.kill();
  await new Promise((exited) => freeai.onExit(exited));
  rmSync(scratch, { recursive: true, force: true });
}
