import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { onTestFinished } from "vitest";
import { freeaiBin, freeaiEnv } from "./freeai.ts";

export const keys = {
  enter: "\r",
  tab: "\t",
  shiftTab: "\x1b[Z",
  escape: "\x1b",
  backspace: "\x7f",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  ctrlC: "\x03",
  ctrlD: "\x04",
  ctrlJ: "\n",
};

export const bracketed = (text) => `\x1b[200~${text}\x1b[201~`;

/** Runs the built program in a real pty, and shows what it prints on an emulated terminal. */
export function freeaiInPty(project, args = [], { ollama, env, columns = 80, rows = 24, cwd = project.root } = {}) {
  const { NO_COLOR, TMUX, ...inherited } = freeaiEnv(project, ollama);
  const screen = new xterm.Terminal({ cols: columns || 80, rows, scrollback: 5000, allowProposedApi: true });
  const child = spawn(process.execPath, [freeaiBin(), ...args], {
    name: "xterm-256color",
    cols: columns || 80,
    rows,
    cwd,
    env: { ...inherited, ...env },
  });
  // A pty cannot be opened at no width, though it can be set to none.
  if (columns === 0) execFileSync("sh", ["-c", 'stty cols 0 < "$0"', child.ptsName]);
  let output = "";
  let running = true;
  child.onData((data) => {
    output += data;
    screen.write(data);
  });
  const exited = new Promise((resolve) =>
    child.onExit(({ exitCode }) => {
      running = false;
      screen.write("", () => resolve(exitCode));
    }),
  );
  onTestFinished(() => {
    if (running) child.kill("SIGKILL");
  });

  /** The scrollback and the window, with folded lines joined again. */
  function text() {
    const buffer = screen.buffer.active;
    const lines = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row));
    return lines
      .map((line) => (line.isWrapped ? "" : "\n") + line.translateToString(true))
      .join("")
      .replace(/ +$/gm, "")
      .trim();
  }

  /** Waits until the terminal shows this text or pattern. */
  async function sees(wanted) {
    const deadline = Date.now() + 20_000;
    while (!(typeof wanted === "string" ? text().includes(wanted) : wanted.test(text()))) {
      if (Date.now() > deadline) throw new Error(`Never saw ${wanted} in:\n${text()}`);
      await sleep(10);
    }
  }

  return {
    pid: child.pid,
    /** Resolves to the exit code. */
    exited,
    text,
    sees,
    /** Every byte that the program wrote. */
    output: () => output,
    type: (...pressed) => child.write(pressed.join("")),
    /** Waits for an empty prompt. */
    idle: () => sees(/^task>\n\n.*$(?![\s\S])/m),
    /** Enters a line at the next empty prompt. */
    async enter(line) {
      await this.idle();
      child.write(line);
      await sees(/^task> \S[^>]*$(?![\s\S])/m);
      const before = text();
      child.write(keys.enter);
      while (running && text() === before) await sleep(10);
    },
    /** Waits for a question, and picks the answer that starts with this text. */
    async answer(question, choice) {
      await sees(new RegExp(`${question.replace(/[^\w\s]/g, "\\$&")}[^→]*→ .*\\n  \\S`));
      child.write(choice + keys.enter);
      while (running && /^→ .*\n {2}\S/m.test(text().slice(text().lastIndexOf(question)).split("\n\n")[0])) {
        await sleep(10);
      }
    },
    resize(newColumns, newRows = rows) {
      screen.resize(newColumns, newRows);
      child.resize(newColumns, newRows);
    },
    /** Closes the terminal under the program, as closing a window does. */
    hangUp: () => child.destroy(),
  };
}
