import { matchesKey } from "@earendil-works/pi-tui/dist/keys.js";
import { getSegmenter } from "@earendil-works/pi-tui/dist/utils.js";
import type { Input } from "./key-reader.ts";
import { LineEditor } from "./line-editor.ts";
import { cursorMark } from "./live-region.ts";
import { OptionList } from "./menu.ts";
import { ghostly } from "./paint.ts";
import type { Completion, Suggestions } from "./suggestions.ts";
import { oneLine } from "./text.ts";

const backspace = "\x7f";

/** The editor at `task>`: a past prompt as ghost text, and a dropdown that follows the typing. */
export class TaskEditor extends LineEditor {
  /** Newest first. */
  pastPrompts: string[] = [];
  suggest?: (text: string) => Suggestions | undefined;
  private dropdown?: { typed: string; list: OptionList<Completion> };
  /** Only typing opens the dropdown: after a recalled line it would take the arrow keys from the history. */
  private typing = false;

  constructor() {
    super("task> ");
  }

  override handle(input: Input): void {
    const key = input.key ?? "";
    if (this.dropdown && this.handleInDropdown(key, this.dropdown.list)) return;
    if (matchesKey(key, "shift+tab") || (matchesKey(key, "right") && this.ghost())) {
      this.insertTextAtCursor(this.ghost());
    } else super.handle(input);
    this.typing = /^\P{Cc}/u.test(key) || matchesKey(key, "backspace") || matchesKey(key, "tab");
    this.refresh();
  }

  refresh(): void {
    const found = this.typing ? this.suggest?.(this.beforeCursor()) : undefined;
    this.dropdown = found && { typed: found.typed, list: new OptionList(found.options) };
  }

  override render(width: number): string[] {
    const ghost = this.dropdown ? "" : ghostly(oneLine(this.ghost()));
    const lines = super.render(width).map((line) => line.replace(cursorMark, () => cursorMark + ghost));
    const indent = width >= 60 ? "    " : "";
    return [...lines, ...(this.dropdown?.list.render(width - indent.length).map((row) => indent + row) ?? [])];
  }

  private handleInDropdown(key: string, list: OptionList<Completion>): boolean {
    const chosen = list.selected?.value;
    if (matchesKey(key, "up")) list.move(-1);
    else if (matchesKey(key, "down")) list.move(1);
    else if (chosen && matchesKey(key, "tab")) this.complete(chosen);
    else if (chosen && matchesKey(key, "enter")) {
      const typedInFull = chosen.text.trim() === this.dropdown?.typed;
      if (!typedInFull) this.complete(chosen);
      return !typedInFull && !chosen.whole;
    } else return false;
    return true;
  }

  private complete({ text }: Completion): void {
    // Key by key, because setting the whole text would move the cursor to its end.
    for (const _ of getSegmenter().segment(this.dropdown?.typed ?? "")) this.handleInput(backspace);
    this.insertTextAtCursor(oneLine(text));
    this.refresh();
  }

  /** The rest of the newest past prompt that starts with the draft. */
  private ghost(): string {
    const draft = this.getText();
    if (draft === "" || this.beforeCursor() !== draft) return "";
    return this.pastPrompts.find((past) => past.startsWith(draft))?.slice(draft.length) ?? "";
  }

  private beforeCursor(): string {
    const { line, col } = this.getCursor();
    const lines = this.getLines();
    return [...lines.slice(0, line), lines[line]?.slice(0, col)].join("\n");
  }
}
