import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import type { Settings } from "../core/settings.ts";
import { defineTool } from "../core/tool.ts";

const maxQueryLength = 400;
const maxResults = 5;

export function webSearchTool({ searxng_url }: Pick<Settings, "searxng_url">) {
  return defineTool({
    name: "web_search",
    schema: z.object({ query: z.string() }),
    async prepare(args) {
      const query = args.query.replace(/\s+/g, " ").trim();
      if (!query || query.length > maxQueryLength) throw new Refusal("Give a query of a few words.");
      return {
        effects: [{ kind: "web", target: query }],
        async run(signal) {
          const { searchDuckDuckGo, searchSearxng } = await import("../web/search.ts");
          const all = await (searxng_url ? searchSearxng(searxng_url, query, signal) : searchDuckDuckGo(query, signal));
          const results = all.slice(0, maxResults);
          const output = results.map(({ title, url, snippet }) => `${title}\n${url}\n${snippet.slice(0, 300)}`.trim());
          return {
            ok: true,
            output: output.join("\n\n") || "No results. Try other words.",
            summary: `Results for "${query}": ${results.length}`,
          };
        },
      };
    },
  });
}
