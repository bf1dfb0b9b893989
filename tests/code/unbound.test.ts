import { expect, it } from "vitest";
import { newUnboundNames } from "../../src/code/unbound.ts";

const unbound = (path, text, before = "") => newUnboundNames({ path, text: before }, { path, text });

it.each([
  ["a.py", "def f(x):\n    return helper(x) + len(x)\ndef g():\n    return x\n", ["helper", "x"]],
  ["a.py", "def f(x: Optional[int], y: 'Later', z=z0):\n    pass\n", ["Optional", "z0"]],
  ["a.py", "class C:\n    n = 1\n    m = n\n    def f(self):\n        return n, self.n, self.g()\n", ["n", "self.g"]],
  ["a.js", "export function f({ a, b: [c] = d }) {\n  { let e; }\n  return { a, c, e };\n}\n", ["d", "e"]],
  ["a.ts", "class C {\n  n = 1;\n  f(t: Ambient) {\n    return this.n + this.m + fs.x;\n  }\n}\n", ["fs", "this.m"]],
])("finds what nothing defines in %s (%#)", async (path, text, names) => {
  expect(await unbound(path, text)).toEqual(names);
});

it.each([
  [
    "a.py",
    "import a.b, c as d\nfrom e import f\nwith f() as (g, h):\n    print(a, d, g, h, [i for i in g if (j := i)], j, k=1)\n",
  ],
  [
    "a.py",
    "def f[T](x: T, *a: int, **k):\n    match x:\n        case [y, *z] | int(real=y) as w:\n            return y, z, w, a, k\n",
  ],
  ["a.py", "from x import *\nf()\n"],
  ["a.py", "from x import B\nclass C(B):\n    def f(self):\n        return self.g\n"],
  ["a.js", "const fs = require('fs');\nif (typeof x) x();\ntry {} catch (e) { for (var k in e); }\nk, fs, process;\n"],
  ["a.js", "sharedByAnotherScript();\n"],
  [
    "a.tsx",
    "import A, { b as c } from 'a';\nenum E { x }\nexport const f = <T,>(p: [n: T]) => <div a={c}><A />{E.x}</div>;\n",
  ],
  ["a.test.js", "require('a');\ndescribe('a', () => expect(1));\n"],
])("raises no false alarm in %s (%#)", async (path, text) => {
  expect(await unbound(path, text)).toEqual([]);
});

it("leaves out what was unbound before", async () => {
  expect(await unbound("a.py", "f(g)\n", "f()\n")).toEqual(["g"]);
});
