import { SafeSearchType, search } from "duck-duck-scrape";
import { VQD_REGEX } from "duck-duck-scrape/lib/util.js";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { download, timeLimitMs, unreachable } from "./download.ts";

export interface SearchResult {
  title: string;
  url: string;
  snippet: string;
}

const searxngReply = z.object({
  results: z.array(z.object({ url: z.string(), title: z.string().catch(""), content: z.string().catch("") })),
  unresponsive_engines: z.array(z.unknown()).catch([]),
});

export async function searchSearxng(server: string, query: string, signal: AbortSignal): Promise<SearchResult[]> {
  const url = new URL(server);
  url.pathname = url.pathname.replace(/(\/search)?\/*$/, "/search");
  url.search = new URLSearchParams({ q: query, format: "json" }).toString();
  const advice = "Its settings.yml must list json under search.formats.";
  const { text } = await download(url, [url.host], signal).catch((error) => {
    throw error instanceof Refusal && error.message.includes("HTTP 403")
      ? new Refusal(`${error.message} ${advice}`)
      : error;
  });
  const reply = searxngReply.safeParse(parse(text)).data;
  if (!reply) throw new Refusal(`Blocked: ${url.host} did not answer with SearXNG's JSON. ${advice}`);
  if (reply.results.length === 0 && reply.unresponsive_engines.length > 0) {
    throw new Refusal(`Blocked: the search engines behind ${url.host} did not answer it.`);
  }
  return reply.results.map(({ title, url, content }) => ({ title, url, snippet: content }));
}

/** `reroute` sends the requests to a stand-in. */
export async function searchDuckDuckGo(
  query: string,
  signal: AbortSignal,
  reroute = (address: string) => address,
): Promise<SearchResult[]> {
  const blocked = new Refusal("Blocked: DuckDuckGo refused the search. Try later, or set searxng_url.");
  // The library would fetch this token itself, but it reports being offline and being blocked alike.
  const start = new URL(reroute(`https://duckduckgo.com/?${new URLSearchParams({ q: query, ia: "web" })}`));
  const vqd = VQD_REGEX.exec((await download(start, [start.host], signal)).text)?.[1];
  if (!vqd) throw blocked;
  const request = { signal: AbortSignal.any([signal, AbortSignal.timeout(timeLimitMs)]), uri_modifier: reroute };
  try {
    const { results } = await search(query, { vqd, safeSearch: SafeSearchType.MODERATE }, request);
    return results.map(({ title, url, description }) => ({ title, url, snippet: description.replace(/<\/?b>/g, "") }));
  } catch (error) {
    signal.throwIfAborted();
    // Only a network failure has a code; a challenge page fails in the library's parsing.
    throw error instanceof Error && "code" in error ? unreachable("duckduckgo.com", error) : blocked;
  }
}
