import fc from "fast-check";
import { expect, test } from "vitest";
import { aimAt } from "../../src/context/aim/aim.ts";
import { Lookup } from "../../src/context/aim/lookup.ts";
import { describeStep } from "../../src/core/plan.ts";
import { plainFinder } from "../../src/index/plain-finder.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { makeProject } from "../support/project.ts";

const files = {
  "shop/text.py": "def to_text(x):\n    return str(x)\n\n\ndef shout(x):\n    return to_text(x).upper()\n",
  "shop/core/cart.py": [
    "MAX_LINES = 40\n\n\nclass Cart:",
    "    def add(self, line):\n        self.lines.append(line)\n",
    "    def total(self):\n        return price_of(self.lines)\n",
    "    def name(self):\n        return 'cart'\n\n",
    "def price_of(lines):\n    return sum(lines)\n",
  ].join("\n"),
  "tests/test_text.py": "from shop.text import shout\n\n\ndef test_shout():\n    assert shout(1) == '1'\n",
  "tests/test_cart.py": "def test_two():\n    cart = Cart()\n    cart.add(1)\n\n    assert cart.total() == 1\n",
  "pyproject.toml": '[project]\nversion = "1.0.0"\nrequires-python = ">=3.8"\n\n[tool.ruff]\nfix = true\n',
  ".github/workflows/ci.yml": "jobs:\n  test:\n    strategy:\n      matrix:\n        python: ['3.8', '3.9']\n",
  "README.md": "# Shop\n\nSells hats.\n\n## Install\n\npip install shop\n\n## Usage\n\nCall shout.\n",
  "CHANGELOG.md": "# Changes\n\n## 1.0.0\n\n- Start.\n",
  ".gitignore": "*.pyc\n",
  "shop/basket.py": "class Basket:\n    pass\n",
  "examples/old/demo.py": "print(1)\n",
  "shop/codes.py":
    "STATUS_CODES = {\n    'Ok': 200,\n}\n\n\n@overload\ndef pad(x: int): ...\n\n\ndef pad(x):\n    return x\n",
};

async function stepsFor() {
  const project = makeProject(files);
  const workspace = new Workspace(project, { forbids: () => undefined });
  const { signal } = new AbortController();
  const lookup = new Lookup(workspace, plainFinder(project, workspace), await workspace.files(), signal);
  return async (request, failure = "") => {
    const aims = await aimAt({ request, failure, mentioned: [], recent: [] }, lookup);
    return aims.map(({ options }) => describeStep(options[0].step));
  };
}

test.each([
  ["to_text is a bad name, should be as_text", "Rename to_text in shop/text.py to as_text"],
  ["s/to_text/as_text/", "Rename to_text in shop/text.py to as_text"],
  ["rename the cart's total method to amount", "Rename Cart.total in shop/core/cart.py to amount"],
  [
    "we don't need price_of anymore",
    "Edit Cart.total in shop/core/cart.py: stop calling price_of",
    "Delete price_of in shop/core/cart.py",
  ],
  ["remove shout()", "Delete shout in shop/text.py", "Delete test_shout in tests/test_text.py"],
  ["text.py -> words.py, fix the imports", "Move shop/text.py to shop/words.py"],
  ["move text.py into core/", "Move shop/text.py to shop/core/"],
  ["price_of belongs in shop/prices.py", "Move price_of in shop/core/cart.py to shop/prices.py"],
  ["remove the str call from to_text", "Edit to_text in shop/text.py"],
  ["the name in to_text should be cut to debug it", "Edit to_text in shop/text.py"],
  ["allow 80 lines, not 40", "Edit MAX_LINES in shop/core/cart.py"],
  ["add a strict option to shout()", "Edit shout in shop/text.py"],
  ["I'd like an is_empty() method on Cart", "Add Cart.is_empty to shop/core/cart.py"],
  ["add whisper(x) like shout, and a test for it", "Add whisper to shop/text.py", "Add whisper to tests/test_text.py"],
  ["need a script count.py that reads data.csv", "Write count.py"],
  ["bump the version to 1.1.0", "Edit project.version in pyproject.toml"],
  ["set ruff's line-length to 100", "Edit tool.ruff in pyproject.toml"],
  ["ci: drop 3.8, add 3.12", "Edit jobs.test.strategy.matrix.python in .github/workflows/ci.yml"],
  ["delete the examples/old folder", "Delete examples/old"],
  ["get rid of examples/old", "Delete examples/old"],
  ["create a branch called hats and commit it", "create a branch called hats", "commit it"],
  ["bump the minimum python to 3.11", "Edit project.requires-python in pyproject.toml"],
  ["add TooEarly to STATUS_CODES", "Edit STATUS_CODES in shop/codes.py"],
  ["add logging to pad()", "Edit pad@2 in shop/codes.py"],
  ["sort the imports in text.py", "Edit shop/text.py"],
  ["delete the test_shout test", "Delete test_shout in tests/test_text.py"],
  ["mark test_two as skipped", "Edit test_two in tests/test_cart.py"],
  ["add a total() to Basket", "Add Basket.total to shop/basket.py"],
  ["ignore the .idea folder", "Add to .gitignore"],
  ["bump MAX_LINES to 2.5", "Edit MAX_LINES in shop/core/cart.py"],
  ["run ruff"],
  ["stash my changes"],
  ["add .venv to gitignore", "Add to .gitignore"],
  ["changelog: 1.1.0, faster totals", "Add 1.1.0 to CHANGELOG.md"],
  ["the readme should say how to install with uv", "Edit Install in README.md"],
  ["add a Licence section to the README", "Add Licence to README.md"],
  ["make shout() strip spaces. I'll do the README myself", "Edit shout in shop/text.py"],
  [
    "to_text and price_of should both accept None",
    "Edit to_text in shop/text.py",
    "Edit price_of in shop/core/cart.py",
  ],
  ["take price_of out of cart.py into prices.py", "Move price_of in shop/core/cart.py to shop/core/prices.py"],
  ['name("cart") should be "Cart"', "Edit Cart.name in shop/core/cart.py"],
  ["remove the check that guards price_of()", "Edit price_of in shop/core/cart.py"],
  ["drop price_of and total", "Delete price_of in shop/core/cart.py", "Delete Cart.total in shop/core/cart.py"],
  [
    "add first() and last() methods to Cart",
    "Add Cart.first to shop/core/cart.py",
    "Add Cart.last to shop/core/cart.py",
  ],
  ["I want to greet people. Give Cart a hello() method", "Add Cart.hello to shop/core/cart.py"],
  ["make shout() keep the case: given 'no_way' I want 'no_way' back", "Edit shout in shop/text.py"],
  ["when we call shout() and run it twice, it is too loud", "Edit shout in shop/text.py"],
  ["we're dropping python 3.8, so make requires-python 3.9", "Edit project.requires-python in pyproject.toml"],
  ["make shout() strip spaces and commit", "Edit shout in shop/text.py", "commit"],
])("%s", async (request, ...steps) => {
  expect(await (await stepsFor())(request)).toEqual(steps);
});

test("a traceback leads to its innermost frame, and a failing test to what its failing line calls", async () => {
  const steps = await stepsFor();
  const frames = '  File "shop/text.py", line 6, in shout\n  File "shop/text.py", line 2, in to_text';
  expect(await steps(`it crashes\n${frames}`)).toEqual(["Edit to_text in shop/text.py"]);
  expect(await steps("fix it", "tests/test_cart.py:5")).toEqual(["Edit Cart.total in shop/core/cart.py"]);
});

test("any words give steps or none, and only a removal's words give a removal", async () => {
  const steps = await stepsFor();
  const words = "add rename move to and , . ( ) ` \\ [ * shout to_text text.py Cart README 40 -> in the test \n".split(
    " ",
  );
  const request = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 12 }).map((all) => all.join(" "));
  const removesNothing = async (text) => !(await steps(text)).some((step) => step.startsWith("Delete"));
  await fc.assert(fc.asyncProperty(request, removesNothing), { seed: 1, numRuns: 150 });
});
