import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import type { Project } from "../../core/project.ts";
import { type Step, withSteps } from "../journal/steps.ts";
import type { TaskLog } from "../journal/task-log.ts";
import { compareWith, type Effects } from "./compare.ts";
import { type RunKind, type Snapshot, takeSnapshot } from "./snapshot.ts";

const snapshotName = "snapshot.json";
/** Touched while a command runs. After a crash, its time parts the command's changes from the user's later ones. */
const pulseName = "pulse";
const pulseMs = 200;

export interface Watched {
  steps: Step[];
  /** Files that differed from the last commit before the command. */
  dirty: Set<string>;
}

/** Call before a command. Call what it returns after the command, to journal what that did to the files. */
export async function watchCommand(project: Project, log: TaskLog, kind: RunKind): Promise<() => Promise<Watched>> {
  const snapshot = await takeSnapshot(project, log, kind);
  if (!snapshot) {
    addEffects(log, onlyNote("Whatever commands did to files: this folder is too large to watch."));
    await log.save();
    return async () => ({ steps: [], dirty: new Set() });
  }
  await log.save();
  await log.put(snapshotName, JSON.stringify(snapshot), false);
  const pulse = join(log.folder, pulseName);
  await writeFile(pulse, "");
  const timer = setInterval(() => utimes(pulse, new Date(), new Date()).catch(() => {}), pulseMs).unref();
  return async () => {
    clearInterval(timer);
    const steps = await journalCommand(project, log, snapshot, Infinity);
    // On a full disk the record is saved later, and the snapshot stands in for it until then.
    await log.save().then(
      () => dropSnapshot(log, snapshot),
      () => {},
    );
    return { steps, dirty: new Set(snapshot.repositories.length > 0 ? snapshot.files.map(([path]) => path) : []) };
  };
}

/** Journals the command, if any, that was running when freeai was killed. */
export async function recoverCommand(project: Project, log: TaskLog): Promise<void> {
  const [file, pulse] = [join(log.folder, snapshotName), join(log.folder, pulseName)];
  if (!existsSync(file) || !existsSync(pulse)) return;
  const text = readFileSync(file, "utf8");
  // A power cut can leave it empty.
  if (!text.endsWith("}")) return addEffects(log, onlyNote("What the last command did: its record was lost."));
  const snapshot: Snapshot = JSON.parse(text);
  await journalCommand(project, log, snapshot, statSync(pulse).ctimeMs);
  if (!log.isEmpty) addEffects(log, onlyNote("A command was cut short. Files that it made in its last moments stay."));
  await log.save();
  dropSnapshot(log, snapshot);
}

async function journalCommand(project: Project, log: TaskLog, snapshot: Snapshot, end: number): Promise<Step[]> {
  const compare = async () =>
    compareWith(project, log, snapshot, { start: statSync(join(log.folder, snapshotName)).mtimeMs, end });
  const effects = await compare().catch((error) =>
    onlyNote(`What a command did to files, which could not be recorded: ${messageOf(error)}`),
  );
  addEffects(log, effects);
  if (effects.steps.length + effects.spares.length > 0) log.record.time = Math.min(end, Date.now());
  return effects.steps;
}

function onlyNote(note: string): Effects {
  return { steps: [], folders: [], irreversible: [note], spares: [] };
}

function addEffects({ record }: TaskLog, { steps, folders, irreversible, spares }: Effects): void {
  record.steps = withSteps(record.steps, steps);
  record.folders = [...new Set([...record.folders, ...folders])];
  record.spares = [...new Set([...record.spares, ...spares])];
  record.irreversible = [...new Set([...record.irreversible, ...irreversible])];
}

function dropSnapshot(log: TaskLog, { repositories }: Snapshot): void {
  const files = [
    join(log.folder, pulseName),
    join(log.folder, snapshotName),
    ...repositories.map(({ index }) => index),
  ];
  for (const file of files) rmSync(file, { force: true });
}
