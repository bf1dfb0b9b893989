import { expect, it } from "vitest";
import { moveFile, stemOf } from "../../src/code/move.ts";

/** In `tree`, «old|new» marks each place that must change. */
async function expectMove(from, to, tree) {
  const side = (text, which) => text.replace(/«(.*?)\|(.*?)»/gs, which);
  const files = Object.entries(tree).map(([path, text]) => ({ path, text: side(text, "$1") }));
  const { edits, left } = await moveFile({ from, to }, files, Object.keys(tree));
  const changed = Object.entries(tree).filter(([path, text]) => path === from || text.includes("«"));
  expect(Object.fromEntries(edits.map(({ path, text }) => [path, text]))).toEqual(
    Object.fromEntries(changed.map(([path, text]) => [path === from ? to : path, side(text, "$2")])),
  );
  return left;
}

it("rewrites each way of loading a script, in the manner that it was written", async () => {
  await expectMove("src/util.ts", "src/lib/text.ts", {
    "src/util.ts":
      'import a from "«./a|../a»";\nimport "«./b.css|../b.css»";\nimport c from "c";\nimport "«./|../»dir";\n',
    "src/dir/index.ts": "export * from '«../util.js|../lib/text.js»';\n",
    "src/a.ts":
      'import "«./util.ts|./lib/text.ts»";\nrequire("«./util|./lib/text»");\nimport("«@/util|@/lib/text»");\nlog("./util");\n',
    "test/a.ts": 'vi.mock("«../src/util|../src/lib/text»");\nimport "./util";\nimport "util";\n',
    "test/util.ts": "",
    "a.vue": '<script>\nimport u from "«./src/util|./src/lib/text»";\n</script>\n',
    "package.json": '{ "main": "./«src/util.ts|src/lib/text.ts»", "x": "other/src/util.ts" }',
    "docs/a.md": "[u](«../src/util.ts|../src/lib/text.ts») is `«src/util.ts|src/lib/text.ts»`.\n",
  });
});

it("moves to and from an index file", async () => {
  await expectMove("lib/index.js", "core.js", { "lib/index.js": "", "a.js": 'require("«./lib|./core»");' });
  await expectMove("core.js", "lib/index.js", {
    "core.js": "",
    "a.js": 'require("«./core|./lib»");',
    "lib/b.js": 'require("«../core|.»");',
  });
  expect(stemOf("lib/index.js")).toBe("lib");
});

it("rewrites every form of Python import in a src layout", async () => {
  await expectMove("src/pkg/util.py", "src/pkg/text/words.py", {
    "src/pkg/__init__.py": "from «.util|.text.words» import f\n",
    "src/pkg/util.py": "import os\nfrom «.|..» import a\nfrom «.a|..a» import x\nfrom pkg.a import y\n",
    "src/pkg/a.py": "«from . import util, b|from .text import words\nfrom . import b»\n«util|words».f()\n",
    "src/pkg/b.py": "from «pkg import util|pkg.text import words as util»\nwords = util.f()\n",
    "tests/test_a.py":
      "import «pkg.util|pkg.text.words»\n«pkg.util|pkg.text.words».f()\npatch('«pkg.util|pkg.text.words».f')\n",
    "tests/test_b.py": "import «pkg.util|pkg.text.words» as u\nimport util\nu.f()\n",
  });
});

it("moves a plain Python module into a package", async () => {
  await expectMove("util.py", "lib/util.py", {
    "util.py": "import config\n",
    "config.py": "",
    "main.py":
      "import «util|lib.util»\nfrom «util|lib.util» import f\n«util|lib.util».f()\ndef g(util):\n    return util\n",
  });
});

it("repoints the links of a moved page", async () => {
  await expectMove("GUIDE.md", "docs/guide.md", {
    "GUIDE.md": "[a](«README.md|../README.md»#x)",
    "README.md": "[g](«GUIDE.md|docs/guide.md»)",
  });
});

it("lists the imports that it cannot rewrite", async () => {
  const left = await expectMove("util.h", "inc/text.h", { "util.h": "", "a.c": '\n#include "util.h"\n' });
  expect(left).toEqual([{ path: "a.c", line: 2 }]);
});

it("refuses to move onto another file", async () => {
  await expect(moveFile({ from: "a.js", to: "b.js" }, [], ["a.js", "b.js"])).rejects.toThrow(/already exists/);
});
