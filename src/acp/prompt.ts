import { isAbsolute, relative } from "node:path";
import { fileURLToPath } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { isSecretPath } from "../code/secrets.ts";
import type { Attachment } from "../core/agent.ts";
import { UsageError, unlessRefused } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { readText } from "../workspace/read-text.ts";
import { withLineFeeds } from "../workspace/text.ts";

/** As in `#L3:9` or `#L3-L9`. */
const lineRange = /^#L(\d+)(?:[:-]L?(\d+))?$/;

/** A file becomes an @mention, as if it had been typed. Text that is not on disk goes with the task as data. */
export async function taskFrom(
  blocks: ContentBlock[],
  project: Project,
): Promise<{ task: string; attachments: Attachment[] }> {
  const words: string[] = [];
  const attachments: Attachment[] = [];
  for (const block of blocks) {
    if (block.type === "text") words.push(block.text);
    else if (block.type === "resource_link") words.push(fileAt(block.uri, project)?.mention ?? block.uri);
    else if (block.type === "resource" && "text" in block.resource) {
      const { uri, text } = block.resource;
      const file = fileAt(uri, project);
      if (file && (isSecretPath(file.path) || (await isSaved(file.path, text, project)))) words.push(file.mention);
      else {
        attachments.push({ name: file ? `the editor's unsaved ${file.name}` : uri, text });
        if (file) words.push(file.name);
      }
    } else throw new UsageError(`freeai takes no embedded ${block.type}. Save it in the project and name it with @.`);
  }
  const task = words.reduce(
    (text, word) => (/\s$/.test(text) || /^\s/.test(word) ? text + word : `${text} ${word}`),
    "",
  );
  return { task: task.trim(), attachments };
}

function fileAt(uri: string, { cwd }: Project): { path: string; name: string; mention: string } | undefined {
  if (!uri.startsWith("file:")) return undefined;
  if (!URL.canParse(uri)) throw new UsageError(`${uri} is not the address of a file.`);
  const path = fileURLToPath(uri);
  const near = relative(cwd, path) || ".";
  const name = (near.startsWith("..") || isAbsolute(near) ? path : near).replaceAll("\\", "/");
  const [, first, last = first] = lineRange.exec(new URL(uri).hash) ?? [];
  const quoted = /^[\w./-]+$/.test(name) ? name : `"${name}"`;
  return { path, name, mention: `@${quoted}${first ? `:${first}-${last}` : ""}` };
}

async function isSaved(path: string, text: string, { root }: Project): Promise<boolean> {
  return (await unlessRefused(readText(root, path)))?.text.includes(withLineFeeds(text)) ?? false;
}
