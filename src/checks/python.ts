import { existsSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { isRunnableTest } from "./related-tests.ts";
import { type Commands, type Folder, folderOfProgram, onWindows, quoted, type Toolchain } from "./toolchain.ts";

const markers = ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "requirements.txt", "manage.py"];

export const python: Toolchain = {
  extensions: ["py", "pyi"],
  async commandsIn(folder) {
    if (folder.upward.length > 1 && !markers.some((name) => folder.files.includes(name))) return {};
    const tests = folder.files.filter((path) => path.endsWith(".py") && isRunnableTest(path));
    const [related] = folder.related;
    const sample = related ?? tests[0];
    const tools = toolsFor(folder);
    if (!sample || !tools) return {};

    const { python, pytest } = tools;
    const text = await folder.read(sample);
    const both = (runner: string, test = runner): Commands => ({
      narrow: related && `${runner} ${quoted(related)}`,
      test,
    });
    if (folder.files.includes("manage.py") && /django\.test/.test(text)) return { test: `${python} manage.py test` };
    const isPlainScript = /^\s*assert\b/m.test(text) && !/^\s*(async )?def test/m.test(text);
    if (isPlainScript) return { test: `${python} ${quoted(sample)}` };
    // pytest does not discover a file named test.py or tests.py.
    if (pytest && /(^|\/)tests?\.py$/.test(sample)) return { test: `${pytest} ${quoted(sample)}` };
    if (pytest) return both(pytest);
    if (text && !/unittest|TestCase/.test(text)) return {};
    const { dir } = posix.parse(sample);
    const start = dir && !folder.files.includes(`${dir}/__init__.py`) ? ` discover -s ${quoted(dir)}` : "";
    return both(`${python} -m unittest`, `${python} -m unittest${start}`);
  },
};

/** The nearest virtualenv's tools, which is where uv keeps them too, or else those on PATH. */
function toolsFor({ upward }: Folder): { python: string; pytest?: string } | undefined {
  const environment = upward
    .flatMap((path) => [".venv", "venv", "env"].map((name) => join(path, name)))
    .filter((path) => existsSync(join(path, "pyvenv.cfg")))
    .map((path) => join(path, onWindows ? "Scripts" : "bin"));
  const local = folderOfProgram("python", environment);
  const name = (onWindows ? ["python", "py"] : ["python3", "python"]).find((program) => folderOfProgram(program));
  const interpreter = local ? quoted(relative(upward[0], join(local, "python"))) : name;
  if (!interpreter) return undefined;
  // Cached bytecode is trusted by size and whole seconds, so it can hide a quick edit: -B writes none.
  const python = `${interpreter} -B`;
  const bin = local ?? folderOfProgram(interpreter) ?? "";
  if (folderOfProgram("pytest", [bin, join(bin, "Scripts")])) return { python, pytest: `${python} -m pytest` };
  return { python, pytest: !local && folderOfProgram("pytest") ? "pytest" : undefined };
}
