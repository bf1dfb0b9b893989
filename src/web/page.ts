import { Defuddle } from "defuddle/node";
import { download } from "./download.ts";

/** A page's main text as Markdown, or any other text as it is. Empty if it has none. */
export async function readPage(address: URL, trusted: string[], signal: AbortSignal): Promise<string> {
  const { url, type, text } = await download(address, trusted, signal);
  if (!type.includes("html") || !text.trim()) return text.trim();
  // The parser adds no missing <html> or <body> as a browser would.
  const html = /<body[\s>]/i.test(text) ? text : `<html><body>${text}</body></html>`;
  // With `useAsync`, Defuddle would call other sites' APIs.
  const { title, content } = await Defuddle(html, url, { markdown: true, useAsync: false, removeImages: true });
  return content.trim() && [title && `# ${title}`, content.trim()].filter(Boolean).join("\n\n");
}
