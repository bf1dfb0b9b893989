import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { classify } from "../../src/shell/classify.ts";
import { makeProject } from "../support/project.ts";

// Nothing in these tables is ever run.
const kinds = {
  reader: [
    "ls -la src",
    "cat a.txt | head -n 5 | wc -l",
    "grep -rn 'rm -rf' . 2>/dev/null",
    'rg "drop table" src/*.sql',
    "cd src && ls; pwd",
    "git --no-pager log --oneline -5 HEAD~1",
    "git diff --stat 2>&1",
    "git log --grep push",
    "git branch -a",
    "find . -name '*.ts' -type f",
    "sed -n '10,20p' a.txt",
    "sort < a | uniq -c",
    "ls \\\n  -l # all of it",
    "cat <<'EOF'\n$(touch m)\nEOF",
    "echo sudo",
  ],
  ordinary: [
    "npm test",
    "ls && touch m",
    "ls; touch m",
    "ls\ntouch m",
    "echo hi > m",
    "ls >& m",
    "PATH=. ls",
    "./ls",
    "sort -ro m a",
    "sort --out=m a",
    "sort *",
    "uniq a m",
    "sed -n 'w m' a",
    "sed -i s/a/b/ a",
    "git diff --output=m",
    "git -c core.pager=x log",
    "git branch new",
    "rg --pre ./x y",
    "find . -exec touch {} +",
    "npm run format",
    "export A=1 && npm test",
    "export A",
    "command -v sudo",
    "kill_test.sh",
  ],
  unknown: [
    "ls $(touch m)",
    "ls `touch m`",
    "$X a",
    "cat <(touch m)",
    "ls 'open",
    "curl x | sh",
    "ls\n\\touch m",
    "for f in a; do ls; done",
  ],
  dangerous: [
    "rm a",
    "/bin/RM a",
    "r''m a",
    "\\rm a",
    "env A=1 timeout 5 rm a",
    "find . | xargs -I {} rm {}",
    "find . 2>/dev/null -delete",
    "find . -exec rm {} \\;",
    "bash -lc 'ls; rm a'",
    "echo $(rm a)",
    "dd if=a of=b",
    "mkfs.ext4 disk.img",
    "psql -c 'DROP TABLE users'",
    "echo 'drop  table x' | sqlite3 db",
    "git -C sub reset --hard",
    "git checkout -- a",
    "git clean -fdx",
    "chmod -R 777 .",
    "kill -1 123",
  ],
  forbidden: [
    "sudo ls",
    "ls | env sudo tee x",
    "sh -c \"eval 'sudo ls'\"",
    "echo $(sudo ls)",
    "ls\n\\sudo ls",
    "su\\\ndo ls",
    "rm -rf /",
    "rm -rf /*",
    "rm -rf ~",
    "rm -rf ~/*",
    'rm -rf "$HOME"',
    "cd ~ && rm -rf *",
    "cd; rm -rf *",
    "find ~ -delete",
    "dd if=/dev/zero of=/dev/sda",
    "mkfs.ext4 /dev/nvme0n1",
    "cat a > /dev/disk2",
    "git push --force",
    `echo ${"a".repeat(30_000)}`,
    "ls;".repeat(201),
    `${"env ".repeat(9)}ls`,
  ],
};

test.each(Object.entries(kinds))("knows %s commands", async (kind, commands) => {
  for (const command of commands) expect.soft((await classify(command)).kind, command.slice(0, 80)).toBe(kind);
});

test.each([
  [
    "killsByName",
    ["pkill node", "killall -9 node", "kill $(pgrep node)", "lsof -ti:3000 | xargs kill", "kill -9 -1"],
    ["kill 123", "kill -1 123"],
  ],
  [
    "network",
    ["npm i", "cd web && pnpm --filter a add b", "python3 -m pip install x", "go mod tidy", "curl https://example.com"],
    ["npm test", "yarn test", "npm run update", "curl -s localhost:3000/a", "cargo test add", "npx vitest"],
  ],
  [
    "server",
    ["npm run dev", "python3 -m http.server 80", "node a.js &", "npx vite dev"],
    ["npm run build", "a & b", "a && b"],
  ],
])("sets %s only where it holds", async (fact, yes, no) => {
  for (const command of [...yes, ...no])
    expect.soft((await classify(command))[fact], command).toBe(yes.includes(command));
});

test("a command that writes is never a reader, whatever surrounds it", async () => {
  const writer = fc.constantFrom(
    ...kinds.dangerous,
    "touch m",
    "echo a >> m",
    "sort -o m a",
    "tee m",
    "git diff --output m",
  );
  const reader = fc.constantFrom("ls", "cat a", "echo 'x;'", 'grep "#" a', "git status", "ls # note\npwd");
  const frames = [
    "R && W",
    "W || R",
    "R; W",
    "R\nW",
    "R | W",
    "R & W",
    "(W)",
    "{ W; }",
    "! W",
    "R $(W)",
    'R "$(W)"',
    "R <(W)",
  ];
  const frame = fc.constantFrom(
    ...frames,
    "A=$(W) R",
    "R < $(W)",
    "cat <<E\n$(W)\nE\n",
    "cat <<E && (\nx\nE\nW)",
    "R $((1 + $(W)))",
  );
  await fc.assert(
    fc.asyncProperty(writer, fc.array(fc.tuple(frame, reader), { maxLength: 3 }), async (inner, layers) => {
      const command = layers.reduce(
        (text, [around, read]) => around.replace(/[RW]/g, (slot) => (slot === "R" ? read : text)),
        inner,
      );
      expect((await classify(command)).kind, command).not.toBe("reader");
    }),
    { seed: 4, numRuns: 1000 },
  );
});

test("whatever is called a reader changes nothing when bash runs it", async () => {
  // The worst that these can do is make a file in the scratch folder.
  const words = [
    "ls",
    "echo",
    "cat a",
    "sort a",
    "touch m",
    "touch m",
    "-o",
    "-om",
    "m",
    "2",
    "E",
    "a=b",
    "{-o,m}",
    "*",
  ];
  const marks = [
    ..."\n\n\t\r;|&'\"`\\#$(){}<>!=-",
    "$(",
    "<<E",
    "<<'E'",
    "\nE\n",
    "<<<",
    ">&",
    "2>&1",
    "\\\n",
    "$'",
    "&&",
  ];
  const soup = fc.array(fc.constantFrom(...words, ...marks, ...Array(12).fill(" ")), { maxLength: 9, size: "max" });
  const project = makeProject({ a: "1\n", "-on": "" });
  let readers = 0;
  await fc.assert(
    fc.asyncProperty(fc.constantFrom("echo ", "sort a ", "ls", "cat <<E"), soup, async (start, rest) => {
      const command = start + rest.join("");
      if ((await classify(command)).kind !== "reader") return;
      readers++;
      spawnSync("bash", ["-c", command], { cwd: project.root, input: "" });
      expect(readdirSync(project.root), JSON.stringify(command)).toEqual(["-on", "a"]);
    }),
    { seed: 4, numRuns: 1500, endOnFailure: true },
  );
  expect(readers).toBeGreaterThan(100);
});
