import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { isRunnableTest } from "./related-tests.ts";
import { type Commands, type Folder, folderOfProgram, quoted, type Toolchain } from "./toolchain.ts";

const names = z.record(z.string(), z.string()).catch({});
const manifestSchema = z.object({ scripts: names, dependencies: names, devDependencies: names });
type Manifest = z.infer<typeof manifestSchema>;

const lockFiles = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
const neverChecks = /no test|--watch(All)?(?![=\w])|^(echo\b[^&;]*|true|exit 0)$/i;
const runsGivenFile = /^(vitest( run)?|jest|mocha|ava|tap|bun test|react-scripts test)( --?[\w=-]+)*$/;
const nodeRunner = /^(node(?: --[\w=-]+)* --test(?: --[\w=-]+)*)(?: [^-\s&|;][^\s&|;]*)*$/;

export const node: Toolchain = {
  extensions: ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"],
  async commandsIn(folder) {
    const manifest = manifestSchema.safeParse(parse(await folder.read("package.json"))).data;
    if (!manifest) return folder.upward.length === 1 ? bareTest(folder) : {};
    if (await lacksPackages(folder, manifest)) return {};

    const manager = packageManager(folder);
    const usable = (name: string) => canRun(name, manifest, folder, []);
    const builder = ["typecheck", "type-check", "check-types", "build"].find(usable);
    const build = builder ? `${manager} run ${builder}` : typeCheck(folder);
    if (!usable("test")) return { ...(await bareTest(folder)), build };
    // `bun test` is Bun's own runner, not the script.
    const test = manager === "bun" ? "bun run test" : `${manager} test`;
    return { narrow: narrowed(test, manifest, folder), test, build };
  },
};

/** A manager that is not installed leaves npm, which runs the same scripts. */
function packageManager(folder: Folder): string {
  const locked = Object.entries(lockFiles).filter(([file]) => holds(folder, file));
  return locked.map(([, manager]) => manager).find((manager) => folderOfProgram(manager)) ?? "npm";
}

function holds({ upward }: Folder, name: string): boolean {
  return upward.some((path) => existsSync(join(path, name)));
}

async function lacksPackages(folder: Folder, { dependencies, devDependencies }: Manifest): Promise<boolean> {
  if (holds(folder, "node_modules") || holds(folder, ".pnp.cjs")) return false;
  if (Object.keys(dependencies).length > 0) return true;
  const tests = await Promise.all(folder.files.filter(isRunnableTest).slice(0, 20).map(folder.read));
  const imported = tests.flatMap((text) => [...text.matchAll(/(?:from |require\()["']((?:@[\w.-]+\/)?[\w.-]+)/g)]);
  return imported.some(([, name = ""]) => Object.hasOwn(devDependencies, name));
}

/** Whether the script checks anything, and each program that it starts, through other scripts too, is installed. */
function canRun(name: string, manifest: Manifest, folder: Folder, callers: string[]): boolean {
  const script = manifest.scripts[name]?.trim();
  if (!script || callers.includes(name) || callers.length > 4) return false;
  if (callers.length === 0 && neverChecks.test(script)) return false;
  const commands = script.replace(/"[^"]*"|'[^']*'/g, "_").split(/&&|\|\||;/);
  return commands.every((command) => {
    const [program = "", ...rest] = command.split(" ").filter((word) => word && !/^\w+=/.test(word));
    const called = /^(npm|pnpm|yarn|bun)$/.test(program) && rest.find((word) => Object.hasOwn(manifest.scripts, word));
    if (called && called !== name) return canRun(called, manifest, folder, [...callers, name]);
    if (/^(cd|echo|exit|export|set|)$|[/(]/.test(program) || holds(folder, ".pnp.cjs")) return true;
    return folderOfProgram(program, binFolders(folder)) ?? folderOfProgram(program);
  });
}

function binFolders({ upward }: Folder): string[] {
  return upward.map((path) => join(path, "node_modules", ".bin"));
}

/** Only where a file can be named without guessing at what the rest of the script does. */
function narrowed(test: string, { scripts }: Manifest, { related: [file] }: Folder): string | undefined {
  if (!file || !scripts.test) return undefined;
  if (runsGivenFile.test(scripts.test)) return `${test}${test.startsWith("npm") ? " --" : ""} ${quoted(file)}`;
  const runner = scripts.pretest ? undefined : nodeRunner.exec(scripts.test)?.[1];
  return runner && `${runner} ${quoted(file)}`;
}

function typeCheck(folder: Folder): string | undefined {
  const ready = folder.files.includes("tsconfig.json") && folderOfProgram("tsc", binFolders(folder));
  return ready ? "npx --no-install tsc --noEmit" : undefined;
}

/** With no test script, a test that needs nothing but Node can still run. */
async function bareTest(folder: Folder): Promise<Commands> {
  const [file] = folder.related.length > 0 ? folder.related : folder.files.filter(isRunnableTest);
  if (!file || !/\.[cm]?js$/.test(file)) return {};
  const text = await folder.read(file);
  if (text.includes("node:test")) return { test: `node --test ${quoted(file)}` };
  return /\b(describe|it|test)\(/.test(text) || !text.includes("assert") ? {} : { test: `node ${quoted(file)}` };
}
