import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parse } from "smol-toml";

/** A file that ships with freeai, by its path from the package's root. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** Reads `defaults/NAME.toml`. The files ship with the code and tests read them all, so their shape is trusted. */
export function readDefaults<Shape>(name: string): Shape {
  return parse(readFileSync(packageFile(`defaults/${name}.toml`), "utf8")) as Shape;
}
