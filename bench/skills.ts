// How often the right skill is chosen. Usage: npx tsx bench/skills.ts CLONE [tuning]
// CLONE is https://github.com/wshobson/agents at commit 367cb6a. Every third skill by name is installed, up to 50.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fittingSkills } from "../src/skills/choose.ts";
import { parseSkill } from "../src/skills/parse.ts";

const [clone, only] = process.argv.slice(2);
if (!clone) throw new Error("Give the folder of a clone of wshobson/agents.");

const all = readdirSync(clone, { recursive: true, encoding: "utf8" })
  .filter((path) => basename(path) === "SKILL.md")
  .map((path) => ({
    name: basename(dirname(path)),
    folder: dirname(path),
    ...parseSkill(readFileSync(join(clone, path), "utf8")),
  }))
  .sort((a, b) => (a.name < b.name ? -1 : 1));
const installed = all.filter((_, index) => index % 3 === 0).slice(0, 50);
console.log(`${all.length} skills read, ${installed.length} installed`);

const tasks = readFileSync(new URL("skills-tasks.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => line.includes("\t"))
  .map((line) => line.split("\t"));

for (const [parity, half] of (only ? ["tuning"] : ["tuning", "unseen"]).entries()) {
  const results = tasks
    .filter((_, index) => index % 2 === parity)
    .map(([label, task = ""]) => {
      const chosen = fittingSkills(task, installed).map(({ name }) => name);
      return { label, task, chosen: chosen.join(" ") || "-" };
    });
  const wrong = results.filter(({ label, chosen }) => label !== chosen);
  console.log(`${half}: ${results.length - wrong.length} of ${results.length} got exactly the labelled choice`);
  for (const { label, task, chosen } of wrong) console.log(`  ${task}\n    wanted ${label}, got ${chosen}`);
}
