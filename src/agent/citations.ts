import { linesOf } from "../context/excerpt.ts";
import { pathsNamedIn } from "../context/named-paths.ts";
import { unlessRefused } from "../core/errors.ts";
import type { Task } from "./context.ts";

const citation = /[\w./-]+\.[a-z]\w*:(\d+)(?:-(\d+))?/gi;

/** What the program can vouch for in an answer: which citations are not real, or else where the model looked. */
export async function sourcesOf(task: Task, answer: string): Promise<string> {
  const files = await task.workspace.files();
  const cited = [...answer.replace(/\w+:\/\/\S+/g, "").matchAll(citation)];
  const unreal = new Set<string>();
  for (const [text, first, last = first] of cited) {
    const mentioned = task.mentions.find(({ path }) => text.startsWith(`${path}:`));
    const path = (mentioned ?? pathsNamedIn(text, files).existing[0])?.path;
    const file = path === undefined ? undefined : await unlessRefused(task.workspace.read(path));
    if (!file || Number(last) > linesOf(file.text).length) unreal.add(text);
  }
  const places = [...task.gathered.places, ...(task.looked ?? [])].map(({ path, startLine }) => `${path}:${startLine}`);
  return [
    unreal.size > 0 && `Cited, but not in the project: ${[...unreal].join(", ")}.`,
    (cited.length === 0 || unreal.size > 0) && places.length > 0 && `Sources: ${[...new Set(places)].join(", ")}`,
  ]
    .filter(Boolean)
    .join("\n");
}
