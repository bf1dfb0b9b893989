import { defaultSettings } from "../config/settings.ts";
import { Failure } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import { printable } from "../core/printable.ts";
import { openOn } from "../models/open-model.ts";
import { activeServer } from "../models/servers.ts";
import { type Finding, findingOf } from "../setup/doctor/finding.ts";
import { checkGit, checkHome, checkIndex, checkNode, checkSandbox } from "../setup/doctor/machine.ts";
import { checkEmbedder, checkMemory, checkServer, checkWindow } from "../setup/doctor/model.ts";
import { checkSpeed } from "../setup/doctor/speed.ts";
import { paint } from "../ui/paint.ts";
import { currentSettings } from "./current-settings.ts";
import type { Host } from "./host.ts";

const marks = { ok: paint.green("ok     "), warning: paint.yellow("warning"), problem: paint.red("problem") };

export async function doctor(host: Host, quick?: boolean): Promise<void> {
  const { project, terminal, signal } = host;
  let settings = defaultSettings;
  let problems = 0;

  /** Prints what one check finds, and says whether the checks that rest on it can go ahead. */
  async function check(subject: string, look: () => Promise<Finding> | Finding): Promise<boolean> {
    const { state, text, cure } = await findingOf(look);
    signal.throwIfAborted();
    terminal.print(`${marks[state]}  ${subject.padEnd(8)}  ${printable(text)}`);
    if (cure) terminal.print(`${" ".repeat(19)}${printable(cure)}`);
    if (state === "problem") problems++;
    return state !== "problem";
  }

  async function checkRunning(model: Model): Promise<void> {
    if (!quick) {
      const progress = terminal.progress(`Measuring ${model.name}`);
      const measuring = checkSpeed(model, signal).finally(() => progress.stop());
      const ran = await check("Speed", async () => (await measuring).speed);
      if (ran) await check("Cache", async () => (await measuring).cache);
    }
    // Only Ollama says what a model takes.
    if (!settings.active_server) await check("Memory", () => checkMemory(host.server, model, signal));
  }

  await check("Node", checkNode);
  await check("git", checkGit);
  await check("Home", () => {
    settings = currentSettings(host);
    return checkHome(project.home);
  });
  if (await check("Server", () => checkServer(activeServer(host.server, settings), project.home, signal))) {
    const opening = openOn(activeServer(host.server, settings), settings, signal);
    if (await check("Model", async () => checkWindow(await opening))) await checkRunning(await opening);
    await check("Embedder", () => checkEmbedder(host.server, settings, signal));
  }
  await check("Sandbox", () => checkSandbox(project, settings));
  await check("Index", () => checkIndex(project, signal));
  if (problems > 0) throw new Failure(problems === 1 ? "There is 1 problem." : `There are ${problems} problems.`);
}
