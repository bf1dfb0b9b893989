import * as z from "zod";
import { maxFactLength, saveFact } from "../context/memory-store.ts";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { defineTool } from "../core/tool.ts";

export function rememberTool(project: Project) {
  return defineTool({
    name: "remember",
    schema: z.object({ fact: z.string() }),
    async prepare(args) {
      const fact = args.fact.replace(/\s+/g, " ").trim();
      if (!fact || fact.length > maxFactLength) throw new Refusal("Give the fact as one short sentence.");
      return {
        effects: [{ kind: "remember", fact }],
        async run() {
          await saveFact(project, { text: fact, scope: "project" });
          return { ok: true, output: "Saved.", summary: `Remembered: ${fact}` };
        },
      };
    },
  });
}
