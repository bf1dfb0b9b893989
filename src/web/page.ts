import { Defuddle } from "defuddle/node";
import { Parser } from "htmlparser2";
import { Refusal } from "../core/errors.ts";
import { download } from "./download.ts";

/** Defuddle cannot be interrupted, and its time grows with each element and steeply with its depth. */
const maxElements = 8000;
const maxSquaredDepths = 3_000_000;
const unread = /^(script|style|template|svg|nav|footer)$/;
const block = /^(p|div|br|li|tr|dt|dd|pre|title|h\d)$/;

/** A page's main text as Markdown, or any other text as it is. Empty if it has none. */
export async function readPage(address: URL, trusted: string[], signal: AbortSignal): Promise<string> {
  const { url, type, text } = await download(address, trusted, signal);
  if (!type.includes("html") || !text.trim()) return text.trim();
  const { plain, isHuge } = skim(text);
  if (isHuge) return plain;
  // The parser adds no missing <html> or <body> as a browser would.
  const html = /<body[\s>]/i.test(text) ? text : `<html><body>${text}</body></html>`;
  // With `useAsync`, Defuddle would call other sites' APIs.
  const { title, content } = await Defuddle(html, url, { markdown: true, useAsync: false, removeImages: true });
  return content.trim() && [title && `# ${title}`, content.trim()].filter(Boolean).join("\n\n");
}

/** One quick pass for a page's bare text and its size. */
function skim(html: string): { plain: string; isHuge: boolean } {
  let plain = "";
  let [elements, depth, squaredDepths, hidden] = [0, 0, 0, 0];
  new Parser({
    onopentagname(name) {
      elements++;
      depth++;
      squaredDepths += depth ** 2;
      if (depth > 1000) throw new Refusal("That page nests its elements over 1,000 deep.");
      if (unread.test(name)) hidden++;
    },
    ontext(text) {
      if (hidden === 0) plain += text;
    },
    onclosetag(name) {
      depth--;
      if (unread.test(name)) hidden--;
      plain += block.test(name) ? "\n" : /^t[dh]$/.test(name) ? " " : "";
    },
  }).end(html);
  const lines = plain.split("\n").filter((line) => line.trim());
  return { plain: lines.join("\n"), isHuge: elements > maxElements || squaredDepths > maxSquaredDepths };
}
