import { SafeSearchType, search } from "duck-duck-scrape";
import { COMMON_HEADERS } from "duck-duck-scrape/lib/util.js";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { download, timeLimitMs, tooSlow } from "./download.ts";
import { connectMs } from "./route.ts";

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
  const timeout = AbortSignal.timeout(timeLimitMs);
  const request = {
    headers: COMMON_HEADERS,
    open_timeout: connectMs,
    signal: AbortSignal.any([signal, timeout]),
    uri_modifier: reroute,
  };
  try {
    const { results } = await search(query, { safeSearch: SafeSearchType.MODERATE }, request);
    return results.map(({ title, url, description }) => ({ title, url, snippet: description.replace(/<\/?b>/g, "") }));
  } catch {
    signal.throwIfAborted();
    if (timeout.aborted) throw tooSlow("DuckDuckGo");
    // The library reports being offline and being blocked alike. Offline, this throws with the cause.
    const home = new URL(reroute("https://duckduckgo.com/"));
    await download(home, [home.host], signal);
    throw new Refusal("Blocked: DuckDuckGo refused the search. Try later, or set searxng_url.");
  }
}
