import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import type { Tool, ToolResult } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isAskedFor, type Offer } from "./choose.ts";
import type { Link } from "./link.ts";
import { brief } from "./schema.ts";

export interface LinkedOffer extends Offer {
  link: Link;
  /** What the model calls it. */
  name: string;
}

const longestSummary = 300;

export function mcpTool(offer: LinkedOffer, workspace: Workspace): Tool {
  const { link, server, tool } = offer;
  const { description, parameters, readOnly } = tool;

  async function call(args: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult> {
    const connection = await link.reach(signal);
    // The permission rested on the catalogue, which may be older than the server.
    const live = connection.tools.find(({ name }) => name === tool.name);
    if (!live) throw new Refusal(`${server} no longer has ${tool.name}.`);
    if (readOnly && !live.readOnly) throw new Refusal(`${tool.name} no longer only reads, so it was not called.`);
    const send = () => connection.call(tool.name, args, signal);
    if (!readOnly) workspace.noteIrreversible(`What ${tool.name} on ${server} did beyond the project's files.`);
    const { ok, text } = await (readOnly ? send() : workspace.watch(send));
    const output = text.trim() || "(no output)";
    return { ok, output, summary: brief(output, longestSummary) };
  }

  return {
    name: offer.name,
    schema: z.looseObject({}),
    foreign: { description, parameters, isAskedFor: (phrase, pointsAtCode) => isAskedFor(offer, phrase, pointsAtCode) },
    prepare: async (args) => ({
      effects: [{ kind: "mcp", server, tool: tool.name, args, readOnly, remote: link.server.remote }],
      onlyReads: readOnly,
      run: (signal) =>
        call(args, signal).catch((error: unknown) => {
          if (signal.aborted || error instanceof Refusal) throw error;
          return { ok: false, output: link.failure(error), summary: link.failure(error) };
        }),
    }),
  };
}
