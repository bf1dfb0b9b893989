const open = "<think>";
const close = "</think>";

/**
 * Parts a reply from the thought that some models write at its start. A tag anywhere else is content.
 * Until the reply is `complete`, what may yet become a tag is held back, so both parts only ever grow.
 */
export function splitThought(content: string, complete: boolean): { thought: string; text: string } {
  const start = content.trimStart();
  if (!start.startsWith(open)) return { thought: "", text: !complete && open.startsWith(start) ? "" : content };
  const end = start.indexOf(close);
  if (end >= 0) return { thought: start.slice(open.length, end), text: start.slice(end + close.length).trimStart() };
  return { thought: start.slice(open.length, complete ? undefined : 1 - close.length), text: "" };
}
