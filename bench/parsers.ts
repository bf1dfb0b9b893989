// Feeds each of freeai's own parsers long runs of awkward text, under a cap on time and memory.
// Usage: npx tsx bench/parsers.ts
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { callsIn } from "../src/agent/calling/text-calls.ts";
import { parseSteps, stepsIn } from "../src/agent/plan-text.ts";
import { firstBlock } from "../src/code/fence.ts";
import { findProject } from "../src/config/project.ts";
import { findMentions } from "../src/context/mentions.ts";
import { bansIn } from "../src/context/rules-bans.ts";
import { unlessRefused } from "../src/core/errors.ts";
import { entriesFrom, newestEntries } from "../src/sessions/log.ts";
import { classify } from "../src/shell/classify.ts";
import { redactor } from "../src/shell/redact.ts";
import { wantsWeb } from "../src/web/wanted.ts";
import { Workspace } from "../src/workspace/workspace.ts";

const length = 100_000;
const caps = { seconds: 10, heapMb: 256 };
const units = [
  ...'a1 \n.:/\\"`*@{[()<>|',
  ...["a ", "a/", "a.", "@a ", " in ", "```\n", '{"a":', '{"name":"a"}', "<function=a>", "1. Edit a\n", "$(", "www."],
];

const [name, scratch = mkdtempSync(join(tmpdir(), "freeai-bench-"))] = process.argv.slice(2);
mkdirSync(join(scratch, "project"), { recursive: true });
const project = findProject(join(scratch, "project"), join(scratch, "home"));
const workspace = new Workspace(project);

const parsers: Record<string, (text: string) => unknown> = {
  plans: (text) => parseSteps(stepsIn(`1. Edit ${text}`), () => false),
  calls: callsIn,
  fences: (text) => firstBlock(`\`\`\`\n${text}`, { isDocument: true }),
  mentions: (text) => findMentions(`@${text}`, project, workspace),
  rules: (text) => bansIn(text.match(/.{1,900}/gs)?.map((part) => `Never edit ${part}`) ?? [], project),
  logs(text) {
    const file = join(scratch, "log.jsonl");
    writeFileSync(file, text);
    return [[...newestEntries(file)], entriesFrom(file, 0)];
  },
  // A longer command is refused unread.
  commands: (text) => classify(`grep ${text.slice(-29_000)}`),
  paths: (text) => unlessRefused(workspace.locate(text)),
  addresses: (text) => wantsWeb(`http://a/${text}`),
  output: redactor([], []),
};

if (name) {
  for (const unit of units) {
    // Written first and unbuffered, so that the last line names the text that was too much.
    writeSync(1, `${JSON.stringify(unit)}\n`);
    await parsers[name]?.(`${unit.repeat(length / unit.length)}x`);
  }
} else {
  for (const parser of Object.keys(parsers)) {
    const began = performance.now();
    const args = [`--max-old-space-size=${caps.heapMb}`, ...process.execArgv, process.argv[1] ?? "", parser, scratch];
    const { status, stdout, stderr, error } = spawnSync(process.execPath, args, {
      encoding: "utf8",
      timeout: caps.seconds * 1000,
      killSignal: "SIGKILL",
    });
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    const cause = error ? "out of time" : /^.*error.*/im.exec(stderr)?.[0].slice(0, 200);
    const verdict = status === 0 ? "ok" : `FAILED on a run of ${stdout.trimEnd().split("\n").at(-1)}: ${cause}`;
    if (status !== 0) process.exitCode = 1;
    console.log(`${parser.padEnd(10)} ${seconds.padStart(5)} s  ${verdict}`);
  }
  rmSync(scratch, { recursive: true });
}
