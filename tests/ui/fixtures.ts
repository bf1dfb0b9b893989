import { once } from "node:events";
import { saveSettings } from "../../src/config/settings.ts";
import { fence, plan, scriptedOllama, send } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";
import { freeaiInPty } from "../support/pty.ts";

export const before = "def double(x):\n    return x + 2\n";
export const after = "def double(x):\n    return x * 2\n";
export const task = "make double multiply by two";
export const question = "what does double do?";
export const editStep = { action: "edit", path: "calc.py", symbol: "double", what: "multiply by two" };
/** The replies of a guided model that carries out `task`. */
export const fix = [plan(editStep), fence(after)];
/** A native model answers in one reply. */
export const native = "big:14b";

export async function setUp(replies = [], { model = "tiny:1b", files = {} } = {}) {
  const project = makeProject({ "calc.py": before, ...files });
  await saveSettings(project.home, { active_model: model });
  return { project, ollama: await scriptedOllama(replies) };
}

export async function atPrompt(replies, { model, files, args, ...terminal } = {}) {
  const { project, ollama } = await setUp(replies, { model, files });
  const pty = freeaiInPty(project, args, { ollama, ...terminal });
  await pty.idle();
  return { project, ollama, pty };
}

/** A reply that sends `start`, if given, and then waits: for `finish`, or until the client hangs up. */
export function heldReply(start) {
  const held = {};
  const finished = new Promise((resolve) => Object.assign(held, { finish: resolve }));
  const asked = new Promise((resolve) => {
    held.reply = (_, response) => {
      if (start) send(response, { content: start });
      resolve({ closed: once(response, "close") });
      return finished;
    };
  });
  return { ...held, asked };
}
