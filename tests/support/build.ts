import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds freeai once, into a folder that also holds every scratch folder of the run. */
export default function setup({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "freeai-test-")));
  provide("scratch", scratch);
  try {
    execFileSync(process.execPath, ["scripts/build.js", join(scratch, "app")], { stdio: "pipe" });
  } catch (error) {
    // Tests of single modules can still run; those that start the program will fail.
    console.error(`The build failed:\n${error.stderr}`);
  }
  return () => rmSync(scratch, { recursive: true, force: true });
}
