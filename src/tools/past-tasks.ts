import * as z from "zod";
import type { Project } from "../core/project.ts";
import { defineTool } from "../core/tool.ts";
import { rank } from "../ranking/rank.ts";
import { pastTasks, type TaskRecord } from "../sessions/history.ts";

const maxResults = 5;

export function pastTasksTool(project: Project) {
  return defineTool({
    name: "past_tasks",
    schema: z.object({ query: z.string() }),
    async prepare({ query }) {
      return {
        effects: [],
        async run() {
          const finished = pastTasks(project).filter(({ result }) => result);
          const matching = rank(query, finished, ({ task, result }) => ({
            name: "",
            text: `${task}\n${result?.text}`,
            path: result?.changedFiles.join(" "),
          })).map(({ item }) => item);
          // "What did we do last time?" shares no word with any task.
          const shown = (matching.length > 0 ? matching : finished).slice(0, maxResults).map(describe);
          const lead = matching.length > 0 ? [] : [`No past task matches.${shown.length > 0 ? " The latest:" : ""}`];
          const summary = `Past tasks that match: ${matching.length}`;
          return { ok: true, output: [...lead, ...shown].join("\n"), summary };
        },
      };
    },
  });
}

function describe({ time, task, result }: TaskRecord): string {
  const brief = (text = "") => text.replace(/\s+/g, " ").slice(0, 240);
  return `${new Date(time).toISOString().slice(0, 10)} ${result?.status}: ${brief(task)}\n  ${brief(result?.text)}`;
}
