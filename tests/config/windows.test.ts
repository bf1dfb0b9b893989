import { delimiter, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { onceFree, programPath } from "../../src/config/windows.ts";
import { makeProject } from "../support/project.ts";

beforeEach(() => void vi.spyOn(process, "platform", "get").mockReturnValue("win32"));
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const failing = (...codes) =>
  vi.fn(() => {
    if (codes.length > 0) throw Object.assign(new Error("refused"), { code: codes.shift() });
    return "done";
  });

test("a file that is open for a moment is waited for, and a full disk is not", async () => {
  expect(await onceFree(failing("EPERM", "EBUSY"))).toBe("done");
  await expect(onceFree(failing("ENOSPC"))).rejects.toThrow("refused");
});

test("a program is never taken from the working folder", () => {
  const { root } = makeProject({ "tools/git.exe": "" });
  vi.stubEnv("PATH", [".", "", root, join(root, "tools")].join(delimiter));
  expect(programPath("git")).toBe(join(root, "tools", "git.exe"));
  expect(programPath("missing")).toBe(join(root, "missing.exe"));
});
