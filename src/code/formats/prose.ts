import { type Edit, linesOf, type Span, skipSpaceBack } from "../text.ts";
import type { Part } from "./part.ts";

export interface Heading extends Span {
  name: string;
  level: number;
}

/** The lines of Markdown, each marked with whether it is prose: outside fences, comments and front matter. */
export function markdownLines(text: string): (Edit & { prose: boolean; fenced: boolean })[] {
  let closer = /^---\n[\w-]+:/.test(text) && text.includes("\n---") ? /^---\s*$/ : undefined;
  let fenced = false;
  return linesOf(text).map((line) => {
    if (closer) {
      if (line.start > 0 && closer.test(line.text)) closer = undefined;
      return { ...line, prose: false, fenced };
    }
    const fence = /^\s*(?:[-*+] |\d+\. )?(`{3,}(?!.*`)|~{3,})/.exec(line.text)?.[1];
    fenced = fence !== undefined;
    if (fence) closer = new RegExp(`^\\s*${fence}+\\s*$`);
    else if (/^\s*<!--(?!.*-->)/.test(line.text)) closer = /-->/;
    return { ...line, prose: !closer, fenced };
  });
}

function markdownHeadings(text: string): Heading[] {
  const lines = markdownLines(text);
  return lines.flatMap((line, index) => {
    if (!line.prose) return [];
    const [, hashes, title] = /^ {0,3}(#{1,6})[ \t]+(\S.*)$/.exec(line.text) ?? [];
    if (hashes && title) {
      return { start: line.start, end: line.end, level: hashes.length, name: plain(title.replace(/ #+ *$/, "")) };
    }
    const [above, below] = [lines[index - 1], lines[index + 1]];
    if (!below || !/^(={2,}|-{2,})\s*$/.test(below.text) || !/^(?![-*+>|] )\S/.test(line.text)) return [];
    if (above?.prose && above.text.trim()) return [];
    return { start: line.start, end: below.end, level: below.text.startsWith("=") ? 1 : 2, name: plain(line.text) };
  });
}

/** A heading's text without its badges, links and emphasis. */
function plain(title: string): string {
  const bare = title
    .replace(/!\[[^[\]]*\]\([^()]*\)|<\/?a\b[^<>]*>|`|\*\*/g, "")
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1");
  return bare.trim() || title.trim();
}

function rstHeadings(text: string): Heading[] {
  const lines = linesOf(text);
  const isRule = (line: Edit | undefined) => /^([=\-~^"'`#*+_:.])\1{2,}\s*$/.test(line?.text ?? "");
  // reStructuredText has no fixed levels: each style of rule takes the next one when first seen.
  const styles: string[] = [];
  return lines.flatMap((line, index) => {
    const [above, below] = [lines[index - 1], lines[index + 1]];
    const name = line.text.trim();
    if (!name || isRule(line) || !below || !isRule(below)) return [];
    const overline = above?.text === below.text ? above : undefined;
    if (!overline && (above?.text.trim() || /^\s/.test(line.text))) return [];
    const style = below.text.charAt(0).repeat(overline ? 2 : 1);
    if (!styles.includes(style)) styles.push(style);
    return { start: (overline ?? line).start, end: below.end, level: styles.indexOf(style) + 1, name: plain(name) };
  });
}

export function headingsOf(language: string, text: string): Heading[] {
  return language === "rst" ? rstHeadings(text) : markdownHeadings(text);
}

/** A section ends at the next heading of any level, so that it stays short enough to rewrite. */
export function proseParts(language: string, text: string): Part[] {
  return headingsOf(language, text).map(({ name, start, end: headingEnd }, index, headings) => {
    const end = Math.max(headingEnd, skipSpaceBack(text, headings[index + 1]?.start ?? text.length));
    return { name, kind: "section", start, end, body: { start: headingEnd, end } };
  });
}

/** Where the section that starts at `start` ends, together with its subsections. */
export function endWithSubsections(language: string, text: string, start: number): number {
  const [own, ...later] = headingsOf(language, text).filter((heading) => heading.start >= start);
  return skipSpaceBack(text, later.find((heading) => heading.level <= (own?.level ?? 0))?.start ?? text.length);
}
