import { Failure, messageOf, UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import { permittedOllama } from "../models/servers.ts";
import { findInstallation, findOllama, install, officialCommand } from "../setup/ollama-program.ts";
import { isLocal, ollamaVersion, startOllama } from "../setup/ollama-server.ts";
import { confirmedAloud } from "./confirm.ts";
import { currentSettings } from "./current-settings.ts";
import type { Host } from "./host.ts";

/** Finds, starts or installs Ollama, whichever it takes, and gives its version. */
export async function ensureOllama(host: Host, flags: { yes?: boolean; offline?: boolean }): Promise<string> {
  const url = permittedOllama(host.server, { offline: Boolean(flags.offline) });
  const running = await ollamaVersion(url, host.signal);
  if (running) return running;
  if (!isLocal(host.server)) {
    throw new UsageError(`Ollama is not answering at ${host.server}. Start it there, or unset OLLAMA_HOST.`);
  }
  return start(host, findOllama(host.project.home) ?? (await installOllama(host, flags)));
}

/** Starts a stopped server. If that fails, the command still runs: it may not need one, or be the way out. */
export async function wakeOllama(host: Host): Promise<void> {
  try {
    if (currentSettings(host).active_server && currentSettings(host).embedding_server) return;
    if (!isLocal(host.server) || (await ollamaVersion(host.server, host.signal))) return;
    const program = findOllama(host.project.home);
    if (program) await start(host, program);
  } catch (error) {
    host.signal.throwIfAborted();
    if (!(error instanceof UsageError)) host.terminal.note(printable(messageOf(error)));
  }
}

function start({ server, project, terminal, signal }: Host, program: string): Promise<string> {
  const progress = terminal.progress("Starting Ollama");
  return startOllama(program, server, project.home, signal).finally(() => progress.stop());
}

async function installOllama(host: Host, { yes, offline }: { yes?: boolean; offline?: boolean }): Promise<string> {
  const { home } = host.project;
  const byHand = new UsageError(`Ollama is not installed. Install it, then run freeai setup:\n  ${officialCommand()}`);
  const installation = offline ? undefined : findInstallation(home);
  if (!installation) throw byHand;
  host.terminal.note(
    printable(`Ollama is not installed. This would get it:\n  ${installation.program} ${installation.args.join(" ")}`),
  );
  if (!(await confirmedAloud(host, `Install Ollama (${installation.size})?`, yes))) throw byHand;
  const progress = host.terminal.progress("Installing Ollama");
  await install(installation, host.signal, (line) => progress.update(line.slice(0, 70))).finally(() => progress.stop());
  const program = findOllama(home);
  if (!program) throw new Failure("Ollama was installed, but is not on the PATH. Run freeai setup in a new terminal.");
  return program;
}
