import { dirname, join, normalize, posix, relative, sep } from "node:path";
import { readDefaults } from "../config/defaults.ts";
import { type Commands, type Folder, folderOfProgram, quoted, type Toolchain } from "./toolchain.ts";

/** Described in defaults/checks.toml. */
interface Listing extends Commands {
  markers: string[];
  extensions?: string[];
  programs: string[];
  mentions?: string;
  tests?: string;
}

export function listedToolchains(): Toolchain[] {
  return readDefaults<{ toolchain: Listing[] }>("checks").toolchain.map((listing) => ({
    extensions: listing.extensions,
    commandsIn: (folder) => commandsIn(folder, listing),
  }));
}

async function commandsIn(folder: Folder, listing: Listing): Promise<Commands> {
  const marker = folder.files.find((path) => listing.markers.some((name) => isNamed(path, name)));
  if (!marker) return {};
  if (listing.mentions && !new RegExp(listing.mentions, "m").test(await folder.read(marker))) return {};
  const program = listing.programs.map((name) => installed(name, folder)).find(Boolean);
  if (!program) return {};

  const tests = new RegExp(listing.tests ?? "");
  const file = folder.related.find((path) => tests.test(path));
  const values: Record<string, string> = {
    "{program}": program,
    "{file}": quoted(file ?? ""),
    "{folder}": quoted(`./${posix.parse(file ?? "").dir}`),
    "{name}": quoted(posix.parse(file ?? "").name),
  };
  const fill = (template?: string) => template?.replace(/\{\w+\}/g, (name) => values[name] ?? name);
  if (!folder.files.some((path) => tests.test(path))) return { build: fill(listing.build) };
  return { narrow: file && fill(listing.narrow), test: fill(listing.test), build: fill(listing.build) };
}

function isNamed(path: string, marker: string): boolean {
  return marker.startsWith("*") ? !path.includes("/") && path.endsWith(marker.slice(1)) : path === marker;
}

/** A wrapper such as `./gradlew` often sits in a parent of the package that it builds. */
function installed(name: string, { upward }: Folder): string | undefined {
  if (!name.startsWith("./")) return folderOfProgram(name) && name;
  const holder = folderOfProgram(normalize(name), upward);
  if (!holder) return undefined;
  const path = relative(upward[0], join(holder, name));
  return quoted(dirname(path) === "." ? `.${sep}${path}` : path);
}
