import { fenced } from "../code/fence.ts";
import { maskSecrets } from "../code/secrets.ts";
import { regExpOf, speaksOf } from "../context/cues.ts";
import { opensWith } from "../context/intent.ts";
import { lastPartOf, parseQuery } from "../index/query.ts";
import { fileWeights } from "../index/roles.ts";
import { filesHolding, grep } from "../workspace/grep.ts";
import type { Task } from "./context.ts";

const most = { names: 4, read: 5000, lines: 20, columns: 120 };

/** The answer to a question that a search settles, where a small model would make one up. */
export async function readyAnswer(task: Task): Promise<string | undefined> {
  const { request, model, options, mentions } = task;
  if (!model.traits.small || options.attachments?.length || mentions.length > 0) return undefined;
  if (speaksOf(request.trim(), "small_talk")) return "Ready for a task or a question.";
  if (speaksOf(request.trim(), "vague_reply"))
    return "Say what should change, and name its function or file. `undo` takes the last task back.";
  return (await linesHolding(task)) ?? (await absence(task));
}

/** "Who calls parse_date?" and "find all TODO comments". */
async function linesHolding({ request, project, signal }: Task): Promise<string | undefined> {
  const written = regExpOf("finding_uses").exec(request.trim())?.slice(1).find(Boolean);
  if (!written) return undefined;
  const name = /^(todo|fixme)$/i.test(written) ? written.toUpperCase() : lastPartOf(written);
  const found = await grep(project, { patterns: [name], fixed: true, word: true, limit: most.read, signal });
  const weightOf = fileWeights("");
  const matches = found.toSorted((a, b) => weightOf(b.path) - weightOf(a.path));
  if (matches.length === 0) return undefined;
  const lines = matches
    .slice(0, most.lines)
    .map(({ path, line, text }) => `${path}:${line}: ${maskSecrets(text).trim().slice(0, most.columns)}`);
  const which = matches.length > most.lines ? "Many lines hold" : "These lines hold";
  return `${which} \`${name}\`:\n\n${fenced(lines.join("\n"))}`;
}

/** "Where is NO_COLOR read?", when no file holds that name. */
async function absence({ request, project, signal }: Task): Promise<string | undefined> {
  const names = opensWith(request, "locating") ? parseQuery(request).names.map(lastPartOf) : [];
  if (names.length === 0 || names.length > most.names) return undefined;
  const holders = await filesHolding(project, { patterns: names, fixed: true, ignoreCase: true, limit: 1, signal });
  if (holders.length > 0) return undefined;
  const listed = names.map((name) => `\`${name}\``).join(" or ");
  return `No file of this project mentions ${listed}. Ignored and secret files were not searched.`;
}
