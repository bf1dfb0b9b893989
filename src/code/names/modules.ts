import { posix } from "node:path";

export const SCRIPT_ENDING = /(\.d)?\.([cm]?[jt]s|[jt]sx)$/;
const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json", ".vue"];

/** The file, among `paths`, that an import in `importer` means. */
export function resolveModule(module: string, importer: string, paths: ReadonlySet<string>): string | undefined {
  const candidates = /\.py[iw]?$/.test(importer) ? pythonFiles(module, importer, paths) : scriptFiles(module, importer);
  return candidates.find((path) => paths.has(path));
}

export function isAlias(module: string): boolean {
  return /^[@~]\//.test(module);
}

function scriptFiles(module: string, importer: string): string[] {
  let bases = /^\.\.?(\/|$)/.test(module) ? [posix.join(posix.dirname(importer), module)] : [];
  // By wide convention `@/` and `~/` stand for a package's root or its src folder.
  if (isAlias(module)) bases = rootsAbove(importer).map((root) => posix.join(root, module.slice(2)));
  return bases.flatMap((base) => [
    base,
    // TypeScript imports a .ts file by the name that it compiles to.
    base.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"),
    base.replace(/\.js$/, ".tsx"),
    ...ENDINGS.map((ending) => base + ending),
    ...ENDINGS.map((ending) => posix.join(base, `index${ending}`)),
  ]);
}

function pythonFiles(module: string, importer: string, paths: ReadonlySet<string>): string[] {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const roots =
    dots > 0
      ? [posix.join(posix.dirname(importer), "../".repeat(dots - 1))]
      : rootsAbove(importer).filter(
          (root) => root === "." || root.endsWith("src") || !paths.has(`${root}/__init__.py`),
        );
  const name = module.slice(dots).replaceAll(".", "/");
  return roots.flatMap((root) => [posix.join(root, name, "__init__.py"), `${posix.join(root, name)}.py`]);
}

/** The folders that an import may be counted from, nearest first. */
function rootsAbove(importer: string): string[] {
  const folders = importer.split("/").slice(0, -1);
  const above = [...folders.map((_, index) => folders.slice(0, folders.length - index).join("/")), "."];
  return above.flatMap((folder) => [folder, posix.join(folder, "src"), posix.join(folder, "lib")]);
}

/** The module that `from module import name` means, if `name` is a module itself. */
export function submodule(module: string, name: string): string {
  return module.endsWith(".") ? module + name : `${module}.${name}`;
}
