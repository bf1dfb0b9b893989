import * as z from "zod";
import { findDefinition } from "../code/definitions.ts";
import { definitionExcerpt, type Excerpt, fileExcerpt, lineExcerpt, linesOf } from "../context/excerpt.ts";
import { folderTree } from "../context/overview.ts";
import type { TextFile } from "../core/change.ts";
import { Refusal } from "../core/errors.ts";
import { defineTool, type ToolResult } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";

const schema = z.object({
  path: z.string(),
  symbol: z.string().optional(),
  start: z.number().optional(),
  end: z.number().optional(),
});

export function readTool(workspace: Workspace, outputs: { get(id: string): string | undefined }, maxTokens: number) {
  async function excerptOf(file: TextFile, { symbol, start, end }: z.infer<typeof schema>): Promise<Excerpt> {
    if (symbol) return definitionExcerpt(file, await findDefinition(file, symbol), maxTokens);
    if (start === undefined && end === undefined) return fileExcerpt(file, maxTokens);
    const first = Math.max(1, Math.floor(start ?? 1));
    const count = linesOf(file.text).length;
    if (first > count) throw new Refusal(`${file.path} has only ${count} lines.`);
    return lineExcerpt(file, maxTokens, first, end !== undefined && end >= first ? end : undefined);
  }

  const resultOf = ({ text, place }: Excerpt): ToolResult => ({
    ok: true,
    output: text,
    summary: `Read ${place.path}:${place.startLine}-${place.endLine}`,
    places: [place],
  });

  return defineTool({
    name: "read",
    schema,
    async prepare(args) {
      const stored = outputs.get(args.path);
      if (stored !== undefined) {
        const excerpt = await excerptOf({ path: args.path, text: stored }, args);
        return { effects: [], run: async () => ({ ...resultOf(excerpt), places: [] }) };
      }
      const path = await workspace.locate(args.path);
      return {
        effects: [{ kind: "read", path }],
        async run() {
          if (workspace.isFolder(path)) {
            return { ok: true, output: await folderTree(workspace, path), summary: `Listed ${path || "the project"}` };
          }
          const file = await workspace.read(path);
          workspace.markSeen(file);
          return resultOf(await excerptOf(file, args));
        },
      };
    },
  });
}
