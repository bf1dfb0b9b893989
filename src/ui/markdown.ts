import { Markdown, type MarkdownTheme } from "@earendil-works/pi-tui/dist/components/markdown.js";
import { setCapabilities } from "@earendil-works/pi-tui/dist/terminal-image.js";
import { printable } from "../core/printable.ts";
import { createHighlighter } from "./highlight.ts";
import { paint } from "./paint.ts";
import { hang } from "./text.ts";
import type { Page } from "./transcript.ts";

const theme: MarkdownTheme = {
  heading: paint.bold,
  link: paint.cyan,
  linkUrl: paint.dim,
  code: (text) => (paint.level > 0 ? paint.cyan(text) : `\`${text}\``),
  codeBlock: String,
  codeBlockBorder: paint.dim,
  quote: String,
  quoteBorder: paint.dim,
  hr: paint.dim,
  listBullet: paint.dim,
  bold: paint.bold,
  italic: paint.italic,
  strikethrough: paint.strikethrough,
  underline: paint.underline,
};

/** A line is coloured along with those before it, for the sake of long strings and comments, but only so far back. */
const codeContextCharacters = 3000;
/** Past this a line is printed as it is: Markdown's inline rules take quadratic time on some text. */
const longestStyledLine = 5000;
const widestProse = 120;

/** Prints Markdown as it arrives, a line as soon as it ends. Only a table waits, for the widths of its columns. */
export class MarkdownStream {
  private readonly highlight = createHighlighter();
  private partial = "";
  private table: string[] = [];
  private fence?: { mark: string; language: string; code: string };

  constructor(private readonly page: Page) {
    // A link from the model must show where it leads.
    setCapabilities({ images: null, trueColor: false, hyperlinks: false });
  }

  push(text: string): void {
    const [first = "", ...later] = text.split("\n");
    this.partial += first;
    for (const next of later) {
      this.line(printable(this.partial));
      this.partial = next;
    }
  }

  end(): void {
    if (this.partial) this.push("\n");
    this.endTable();
    this.fence = undefined;
  }

  /** What has arrived but cannot be printed yet. */
  pending(width: number): string[] {
    const partial = printable(this.partial.slice(-longestStyledLine));
    if (this.fence) return partial ? hang("  ", partial, width).split("\n") : [];
    return [...this.table, ...(partial.trim() ? prose(partial, width) : [])];
  }

  private line(line: string): void {
    const [, mark, info = ""] = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/.exec(line) ?? [];
    if (this.fence) {
      if (mark?.startsWith(this.fence.mark) && !info.trim()) this.fence = undefined;
      else this.page.print(`  ${this.codeLine(this.fence, line)}`);
    } else if (line.trimStart().startsWith("|")) {
      this.table.push(line.trim().replaceAll("\t", " "));
    } else {
      this.endTable();
      if (mark) this.fence = { mark, language: /[\w+#]+/.exec(info)?.[0] ?? "", code: "" };
      else this.page.print(line.trim() ? prose(line, this.page.columns).join("\n") : "");
    }
  }

  /** Left for the terminal to fold, so that it can be copied whole. */
  private codeLine(fence: { language: string; code: string }, line: string): string {
    if (line.length > longestStyledLine) return line;
    fence.code = `${fence.code.length > codeContextCharacters ? "" : fence.code}\n${line}`;
    return this.highlight(fence.code, fence.language).at(-1) ?? "";
  }

  private endTable(): void {
    if (this.table.length > 0) this.page.print(rendered(this.table.splice(0).join("\n"), this.page.columns).join("\n"));
  }
}

/** One source line. Its indentation is set aside, or a nested item on its own would be taken for code. */
function prose(line: string, width: number): string[] {
  if (line.length > longestStyledLine) return [line];
  const text = line.trimStart();
  const indent = " ".repeat(Math.min(line.length - text.length, Math.floor(width / 2)));
  const rows = rendered(keepNames(text), Math.min(width, widestProse) - indent.length);
  return (rows.some(Boolean) ? rows : [text]).map((row) => indent + row);
}

/** Small models leave `__init__.py`, `2*3*4` and `src/*.ts` unquoted, and Markdown would take their marks for emphasis. */
function keepNames(text: string): string {
  return text.replace(/`[^`]*`|(\b__\w+__\b|(?<=\w)\*+(?=\w)|(?<=\/)\*+)/g, (whole, name?: string) =>
    name ? name.replace(/[_*]/g, "\\$&") : whole,
  );
}

function rendered(markdown: string, width: number): string[] {
  return new Markdown(markdown, 0, 0, theme).render(Math.max(10, width)).map((row) => row.trimEnd());
}
