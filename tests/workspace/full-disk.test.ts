import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { freeaiBin, freeaiEnv } from "../support/freeai.ts";
import { call, nativeModel, scriptedOllama } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";

const unshare = ["--mount", "--map-root-user"];
const canMount = spawnSync("unshare", [...unshare, "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

const edit = `freeai run --yes --no-plan --model ${nativeModel.name} "Change a.txt"`;
const notes = `{ echo marker; seq 20000; } > a.txt`;
const report = "head -n 1 a.txt; tail -n 1 a.txt; ls -A";

/** Runs a script with a small disk of its own, mounted where no other process sees it. `fill` leaves 40 kB free. */
async function onSmallDisk(where, script, replacement = "changed") {
  const project = makeProject();
  const ollama = await scriptedOllama([call("edit", { path: "a.txt", old: "marker", new: replacement }), "Done."]);
  const setUp = `disk=${project[where]}; mkdir -p $disk; mount -t tmpfs -o size=1m none $disk; cd ${project.root}
    freeai() { ${process.execPath} ${freeaiBin()} "$@" >&2; }
    fill() { head -c 40000 /dev/zero > $disk/gap; cat /dev/zero > $disk/fill 2>/dev/null; rm $disk/gap; }`;
  return promisify(execFile)("unshare", [...unshare, "sh", "-c", `${setUp}\n${script}`], {
    env: freeaiEnv(project, ollama),
  });
}

test.skipIf(!canMount).each(["root", "home"])("an edit changes nothing when the %s's disk is full", async (where) => {
  const { stdout, stderr } = await onSmallDisk(where, `${notes}; fill; ${edit}; echo $?; rm $disk/fill; ${report}`);
  expect(stderr).toContain("the disk is full");
  expect(stdout).toMatch(/^[12]\nmarker\n20000\na.txt\n$/);
});

test.skipIf(!canMount)("a file with two names, which is written in place, also stays whole", async () => {
  const script = `${notes}; ln a.txt b.txt; fill; ${edit}; rm fill; ${report}`;
  const { stdout, stderr } = await onSmallDisk("root", script, "longer ".repeat(10_000));
  expect(stderr).toContain("the disk is full");
  expect(stdout).toBe("marker\n20000\na.txt\nb.txt\n");
});

test.skipIf(!canMount)("an undo that meets a full disk works once there is room", async () => {
  const script = `${notes}; ${edit}; fill; freeai undo --yes; rm fill; ${report}; freeai undo --yes; ${report}`;
  const { stdout, stderr } = await onSmallDisk("root", script);
  expect(stderr).toContain("Cannot write a.txt: the disk is full");
  expect(stdout).toBe("changed\n20000\na.txt\nmarker\n20000\na.txt\n");
});
