// `npm test`: installs what a fresh clone lacks, then runs Vitest with the same arguments.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { checkout, ensureDependencies } from "./dependencies.js";

const works = (program, ...args) => spawnSync(program, args, { stdio: "ignore" }).status === 0;

/** Some tests run a real pytest. Where Python lacks it, it goes into a private environment. */
function ensurePytest() {
  if (!works("python3", "--version") || works("python3", "-m", "pytest", "--version")) return;
  const environment = join(checkout, "node_modules/.cache/python");
  const bin = join(environment, process.platform === "win32" ? "Scripts" : "bin");
  const python = join(bin, "python");
  if (!existsSync(join(bin, "pytest"))) {
    console.error("Installing pytest into node_modules.");
    if (!works("python3", "-m", "venv", environment) || !works(python, "-m", "pip", "install", "pytest")) {
      return console.error("That failed, so the tests that need pytest cannot run.");
    }
  }
  process.env.PATH = `${bin}${delimiter}${process.env.PATH}`;
}

ensureDependencies();
ensurePytest();
const vitest = join(checkout, "node_modules/vitest/vitest.mjs");
const { status } = spawnSync(process.execPath, [vitest, "run", ...process.argv.slice(2)], { stdio: "inherit" });
process.exitCode = status ?? 1;
