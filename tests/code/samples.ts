import { expect } from "vitest";

/** One small file of each kind. */
export const samples = {
  "stats.py": `"""Stats."""
import os
from typing import List

__all__ = ["mean", "Cart"]
LIMIT = 5


@cache
def mean(xs):
    """Mean."""
    return sum(xs) / len(xs)


class Cart:
    rate = 1

    def add(self, x):
        """Add.

        A docstring
        that is
        long.
        """
        self.x = x

    def total(self):
        return 0

    def size(self):
        return 1


if __name__ == "__main__":
    print(os.name)
`,
  "util.js": `'use strict';

const fs = require('fs');

/** Doc. */
function a(x) {
  return x;
}

class K {
  static m() {
    return 1;
  }
}

const o = {
  p() {
    return 2;
  },
  q: function () {
    return 3;
  }
};

K.prototype.z = function () {
  return 4;
};

module.exports = { a, K };
`,
  "a.ts": `import { x } from "./x";

type Id = string;

export const f = (a: number) => a;

export function pick(a: Id): Id;
export function pick(a) {
  return a;
}

export default f;
`,
  "a.test.js": `describe("s", () => {
  it("a", () => {
    x();
  });
});
`,
  "a.go": `package a

import (
\t"fmt"
\t"os"
)

const (
\tA = 1
\tB = 2
)

// F prints.
func F() {
\tfmt.Println(os.Args)
}

func (c *C) M() {}
`,
  "a.rs": `/// S.
#[derive(Debug)]
pub struct S {
    a: u8,
}

impl S {
    pub fn n(&self) {}
}

pub fn f() {}

#[cfg(test)]
mod tests {
    #[test]
    fn t() {}
}
`,
  "A.java": `package p;

public class A {
    private int x = 1;

    public A() {}

    @Override
    public int f(int a) {
        return a;
    }

    int f() { return 0; }
}
`,
  "a.c": `#define MAX 3
struct Point { int x; };
int *area(int new);

int *area(int new) {
#ifdef X
  return 0;
#endif
}
`,
  "a.cpp": `namespace n {
class A {
  int x;
  int f() const;
  int &g() { return x; }
};
int A::f() const { return 1; }
}
`,
  "A.cs": `namespace N;
public class A
{
    public int P { get; set; }

    [X]
    public int F()
    {
        return 1;
    }
}
`,
  "a.rb": `module M
  class A
    X = 1

    # Doc.
    def f
      <<-T
  a
      T
    end

    def self.g
      1
    end
  end
end
`,
  "a.php": `<?php
class A {
    const B = 1;
    private $c = 2;

    public function f() {
        return 1;
    }
}
`,
  "a.sh": `#!/bin/sh
export NAME=x

greet() {
  echo "$NAME"
}
`,
  "README.md": `# Title

Intro.

## Use

\`\`\`sh
# no heading
\`\`\`

### Sub

More.

## License

MIT
`,
  "a.rst": `=====
Title
=====

Use
---

Text.
`,
  "package.json": `{
  "name": "x",
  "version": "1.0.0",
  "scripts": {
    "build": "tsc",
    "test": "t"
  },
  "dependencies": {}
}
`,
  "ci.yml": `name: x # shown
jobs:
  test:
    os: a
    steps:
      - run: a

env:
`,
  "a.toml": `[project]
version = "1" # bumped
deps = [
  "a = ]",
]

[tool.ruff]
x = 1
`,
  "setup.cfg": `[options]
requires =
    a>=1
zip: no
`,
  "a.css": `.a {
  color: red;
}

@media print {
  .a { color: black; }
}
`,
  "a.html": `<html>
<head>
  <title>A</title>
</head>
<body>
  <h1>Hi</h1>
  <div id="x"><p>a</p></div>
  <script>
    function f() {
      return 1;
    }
  </script>
</body>
</html>
`,
  "a.vue": `<template>
  <p>{{ a() }}</p>
</template>

<script>
export default {
  methods: {
    a() {
      return 1
    },
  },
}
</script>
`,
};

/** Expects an edit of a sample to make exactly these replacements, each of text that stands once in it. */
export async function expectEdit(edit, path, args, replacements) {
  let expected = samples[path];
  for (const [old, text] of Object.entries(replacements)) {
    expect(expected.split(old)).toHaveLength(2);
    expected = expected.replace(old, () => text);
  }
  expect(await edit({ path, text: samples[path] }, ...args)).toBe(expected);
}
