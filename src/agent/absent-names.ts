import { opensWith } from "../context/intent.ts";
import { lastPartOf, parseQuery } from "../index/query.ts";
import { filesHolding } from "../workspace/grep.ts";
import type { Task } from "./context.ts";

const mostNames = 4;

/** The answer to "where is NO_COLOR read?" when no file holds that name. A small model would make a place up. */
export async function answerIfAbsent({ request, project, model, options, mentions, signal }: Task) {
  const isAboutProject = !options.attachments?.length && mentions.length === 0;
  if (!model.traits.small || !isAboutProject || !opensWith(request, "locating")) return undefined;
  const names = parseQuery(request).names.map(lastPartOf);
  if (names.length === 0 || names.length > mostNames) return undefined;
  const holders = await filesHolding(project, { patterns: names, fixed: true, ignoreCase: true, limit: 1, signal });
  if (holders.length > 0) return undefined;
  const listed = names.map((name) => `\`${name}\``).join(" or ");
  return `No file of this project mentions ${listed}. Ignored and secret files were not searched.`;
}
