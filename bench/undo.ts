// Times one edit and its undo in a large repository, against `git status` there. Start-up is what the same two
// commands take in a repository of one file. Usage: npx tsx bench/undo.ts [FILES] [ROUNDS]
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { medianTimes } from "./measure.ts";
import { buildInScratch, finish, makeRepository, playModel, runTask, start } from "./undo-rig.ts";

const [files = 100_000, rounds = 7] = process.argv.slice(2).map(Number);
const scratch = buildInScratch();
const [large, small] = [join(scratch, "large"), join(scratch, "small")];
const notes: [string, string] = ["notes.txt", "marker one\n"];
const filler = (n: number): [string, string] => [
  `pkg${n % 100}/part${n % 5000}/file${n}.js`,
  `export const v = ${n % 1000};\n`,
];
makeRepository(small, [notes]);
makeRepository(large, [notes, ...Array.from({ length: files - 1 }, (_, n) => filler(n))]);
// Git reads again every file that is as new as its index, which would flatter the comparison.
await sleep(1100);
for (const cwd of [small, large]) execFileSync("git", ["status"], { cwd });

async function timed(run: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await run();
  return performance.now() - began;
}

async function step(root: string, args: string[], expected: string): Promise<number> {
  const server = await playModel([{ name: "edit", arguments: { path: notes[0], old: "one", new: "two" } }]);
  const ms = await timed(() => finish(start(scratch, root, args, server.host)));
  server.close();
  if (readFileSync(join(root, notes[0]), "utf8") !== expected) throw new Error(`${args[0]} did not do its work.`);
  return ms;
}

const times = await medianTimes(
  {
    "git status": () => timed(() => finish(spawn("git", ["status"], { cwd: large }))),
    edit: () => step(large, runTask, "marker two\n"),
    undo: () => step(large, ["undo", "--yes"], notes[1]),
    "edit, one file": () => step(small, runTask, "marker two\n"),
    "undo, one file": () => step(small, ["undo", "--yes"], notes[1]),
  },
  rounds,
);
const ms = (name: string) => times.get(name) ?? Number.NaN;
const extra = ms("edit") + ms("undo") - ms("edit, one file") - ms("undo, one file");
console.table(Object.fromEntries([...times].map(([name, time]) => [name, { ms: Math.round(time) }])));
console.log(`Past start-up: ${Math.round(extra)} ms, or ${(extra / ms("git status")).toFixed(2)} runs of git status.`);
process.exitCode = Number(!(extra <= 2 * ms("git status")));
