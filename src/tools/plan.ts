import * as z from "zod";
import { problem } from "../context/prompts.ts";
import { Refusal } from "../core/errors.ts";
import { defineTool } from "../core/tool.ts";

/** The planner takes this call itself. The tool stays on offer afterwards only so that the prefix never changes. */
export const planTool = defineTool({
  name: "plan",
  schema: z.object({ steps: z.array(z.string()) }),
  prepare: () => Promise.reject(new Refusal(problem("planned_already"))),
});
