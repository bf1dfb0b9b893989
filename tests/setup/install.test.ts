import { exec } from "node:child_process";
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { freeaiEnv } from "../support/freeai.ts";
import { scratchFolder } from "../support/project.ts";
import { after, fix, setUp, task } from "../ui/fixtures.ts";

/** These need the npm registry, so they run only when named. */
const wanted = (way) => process.env.FREEAI_INSTALL_TESTS?.includes(way);
const shell = promisify(exec);
const npm = (words, cwd) => shell(`npm ${words} --prefer-offline --no-audit --no-fund`, { cwd });
const globalBin = (prefix) => join(prefix, process.platform === "win32" ? "" : "bin", "freeai");
const repository = `git+${pathToFileURL(process.cwd())}`;

async function expectWorking(prefix, program) {
  const sizes = readdirSync(prefix, { recursive: true }).map((path) => lstatSync(join(prefix, path)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250e6);

  const { project, ollama } = await setUp(fix);
  const env = freeaiEnv(project, ollama, { npm_config_prefix: prefix });
  const freeai = (words) => shell(`"${program}" ${words}`, { cwd: project.root, env });
  await freeai(`run --yes "${task}"`);
  expect(project.read("calc.py")).toBe(after);
  expect((await freeai("doctor --quick")).stdout).toMatch(/ok +Index/);
  expect((await freeai("search double")).stdout).toContain("calc.py");

  await freeai("uninstall --yes");
  expect([existsSync(program), existsSync(project.data)]).toEqual([false, true]);
}

describe("an installed freeai is under 250 MB, does a task and removes itself", { timeout: 600_000 }, () => {
  test.runIf(wanted("pack"))("from npm pack", async () => {
    const [packed, prefix] = [scratchFolder(), scratchFolder()];
    await npm(`pack --pack-destination "${packed}"`);
    await npm(`install --global --prefix "${prefix}" ./${readdirSync(packed)[0]}`, packed);
    await expectWorking(prefix, globalBin(prefix));
  });

  test.runIf(wanted("git"))("from git, into a project", async () => {
    const folder = scratchFolder();
    await npm("init --yes", folder);
    await npm(`install "${repository}"`, folder);
    await expectWorking(folder, join(folder, "node_modules/.bin/freeai"));
  });

  test.runIf(wanted("git"))("from git, globally", async () => {
    const prefix = scratchFolder();
    const install = `install --global --prefix "${prefix}" "${repository}"`;
    await expect(npm(install, scratchFolder())).rejects.toThrow("needs one more flag");
    await npm(`${install} --install-links`, scratchFolder());
    await expectWorking(prefix, globalBin(prefix));
  });
});
