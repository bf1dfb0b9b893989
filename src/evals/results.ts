import { existsSync } from "node:fs";
import * as z from "zod";
import { readJsonFile } from "../config/json-file.ts";
import { UsageError } from "../core/errors.ts";
import { addUsage, noUsage } from "../core/model.ts";
import type { Score } from "./attempt.ts";
import { sumOf, wilsonInterval } from "./statistics.ts";

export const resultsVersion = 1;

/** One attempt of one entrant: a model, with a setting if two are being compared. */
export interface Outcome extends Score {
  entrant: string;
  task: string;
  /** Of the task's definition. */
  fingerprint: string;
  trial: number;
}

export type Summary = ReturnType<typeof summarise>;

export function summarise(entrant: string, all: Outcome[]) {
  const outcomes = all.filter((outcome) => outcome.entrant === entrant);
  const total = (value: (outcome: Outcome) => number | boolean) => sumOf(outcomes, value);
  const tasks = new Set(outcomes.map(({ task }) => task)).size;
  const solved = total((outcome) => outcome.solved);
  const seconds = total((outcome) => outcome.seconds);
  return {
    entrant,
    tasks,
    attempts: outcomes.length,
    solved,
    // Trials of one task mostly agree, so they are not counted as further cases.
    interval: wilsonInterval(solved / outcomes.length, tasks),
    seconds,
    secondsPerSolved: solved > 0 ? seconds / solved : null,
    causes: {
      reading: total(({ causes }) => causes.reading),
      writing: total(({ causes }) => causes.writing),
      commands: total(({ causes }) => causes.commands),
      freeai: total(({ causes }) => causes.freeai),
    },
    usage: outcomes.map(({ usage }) => usage).reduce(addUsage, noUsage),
    checked: total(({ checked }) => checked),
    checkedButWrong: total(({ checked, solved }) => checked && !solved),
    notUndone: total(({ undone }) => undone === false),
    replayed: total(({ replayed }) => replayed),
  };
}

const savedOutcome = z.object({
  entrant: z.string(),
  task: z.string(),
  fingerprint: z.string(),
  solved: z.boolean(),
  seconds: z.number(),
});
const savedResults = z.object({ version: z.number(), outcomes: z.array(savedOutcome).min(1) });

/** As much of an outcome as a comparison needs. */
export type SavedOutcome = z.infer<typeof savedOutcome>;

export function readOutcomes(file: string): SavedOutcome[] {
  if (!existsSync(file)) throw new UsageError(`${file} does not exist. Make it with: freeai eval --save FILE`);
  const stored = readJsonFile(file);
  if (typeof stored.version === "number" && stored.version > resultsVersion && "summaries" in stored) {
    throw new UsageError(`${file} was written by a newer freeai. Upgrade freeai.`);
  }
  const { data } = savedResults.safeParse(stored);
  if (!data) throw new UsageError(`${file} holds no results of freeai eval. Name another file.`);
  return data.outcomes;
}
