import type { Jobs } from "../core/assistant.ts";
import { Refusal } from "../core/errors.ts";
import type { Action } from "../core/tool.ts";

/** `jobs`, `jobs j1` and `kill j1` are answered here, so that jobs cost the prompt no tool or argument of their own. */
export function jobAction(command: string, jobs: Jobs): Action | undefined {
  const [, verb, number] = /^\s*(jobs|kill)(?:\s+-\w+)?(?:\s+(?:%|%?j)(\d+))?\s*$/.exec(command) ?? [];
  if (!verb || (verb === "kill" && !number)) return undefined;
  const lines = () =>
    jobs.list().map(({ id, running, command }) => `${id} ${running ? "running" : "ended"}: ${command}`);
  const listing = () => lines().join("\n") || "There are no jobs.";
  const id = `j${number}`;
  if (number && jobs.output(id) === undefined) throw new Refusal(`There is no job ${id}.\n${listing()}`);
  return {
    effects: [],
    async run() {
      if (!number) return { ok: true, output: listing(), summary: "listed the jobs" };
      if (verb === "kill") await jobs.stop(id);
      const state = lines().find((line) => line.startsWith(`${id} `)) ?? id;
      return { ok: true, output: verb === "kill" ? state : `${jobs.output(id)}\n${state}`.trim(), summary: state };
    },
  };
}
