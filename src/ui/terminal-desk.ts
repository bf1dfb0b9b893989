import { matchesKey } from "@earendil-works/pi-tui/dist/keys.js";
import type { Host } from "../commands/host.ts";
import type { Settings } from "../core/settings.ts";
import type { Terminal } from "../core/terminal.ts";
import type { Desk } from "./desk.ts";
import type { Interrupts } from "./interrupts.ts";
import type { Input } from "./key-reader.ts";
import { pick } from "./menu.ts";
import { paint } from "./paint.ts";
import { progressLine } from "./progress-line.ts";
import { pastPrompts, savePrompt } from "./prompt-history.ts";
import { Screen } from "./screen.ts";
import { loadSources } from "./sources.ts";
import { suggest } from "./suggestions.ts";
import { TaskEditor } from "./task-editor.ts";
import { yesOrNo } from "./terminal.ts";
import { hang } from "./text.ts";
import { runInUserShell } from "./user-shell.ts";

/** The `task>` prompt on a real terminal. */
export class TerminalDesk implements Desk {
  readonly attended = true;
  private readonly editor = new TaskEditor();
  private readonly screen: Screen;
  private hint?: string;

  constructor(
    private readonly host: Host,
    interrupts: Interrupts,
    private readonly settings: () => Settings,
    bar: (width: number) => string,
  ) {
    for (const text of pastPrompts(host.project).reverse()) this.editor.addToHistory(text);
    this.screen = new Screen(process.stdout, interrupts, {
      typeAhead: {
        render: (width) => (this.editor.getText() ? ["", ...this.editor.render(width)] : []),
        handle: (input) => this.editor.handle(input),
      },
      footer: (width) => this.hint ?? bar(width),
    });
  }

  clock(): number {
    return this.screen.clock();
  }

  async read(): Promise<string | undefined> {
    const { editor, screen, host } = this;
    const sources = loadSources(host, this.settings(), () => {
      editor.refresh();
      screen.redraw();
    });
    editor.suggest = (text) => suggest(text, sources);
    editor.pastPrompts = pastPrompts(host.project);
    screen.print("");
    const text = await screen.hold<string>((done) => {
      editor.onSubmit = done;
      return { render: (width) => editor.render(width), handle: (input) => this.handle(input, done) };
    }, host.signal);
    editor.suggest = undefined;
    if (!text) return undefined;
    screen.print(editor.echo(text, screen.columns));
    screen.print("");
    editor.addToHistory(text);
    savePrompt(host.project, text);
    return text;
  }

  terminal(signal: AbortSignal): Terminal {
    const { screen } = this;
    const choose: Terminal["choose"] = (question, choices) => {
      screen.print("");
      return pick(screen, question, choices, signal);
    };
    return {
      get columns() {
        return screen.columns;
      },
      print: (text) => screen.print(text),
      note: (text) => screen.print(hang("", text, screen.columns)),
      confirm: async (question) => (await choose(question, yesOrNo)) ?? false,
      choose,
      progress(first) {
        let line = progressLine(first);
        return {
          update(text, share) {
            line = progressLine(text, share, screen.columns);
          },
          stop: screen.animate((_, spinner) => [`${spinner} ${line}`]),
        };
      },
    };
  }

  async taskView() {
    return (await import("./live-view.ts")).liveView(this.screen, "prompt");
  }

  async runInShell(command: string): Promise<number> {
    this.screen.leave();
    try {
      return await runInUserShell(command, { cwd: this.host.project.cwd, stdin: "inherit", signal: this.host.signal });
    } finally {
      this.screen.comeBack();
    }
  }

  close(): void {
    this.screen.leave();
  }

  private handle(input: Input, leave: () => void): void {
    const key = input.key ?? "";
    const empty = this.editor.getText() === "";
    this.hint = undefined;
    if (empty && matchesKey(key, "ctrl+d")) leave();
    else if (empty && matchesKey(key, "ctrl+c")) this.hint = paint.dim("To leave, press Ctrl+D or type exit.");
    else if (empty && matchesKey(key, "enter")) {
      if (!this.screen.enterIsStray()) leave();
    } else {
      if (matchesKey(key, "ctrl+c")) this.editor.setText("");
      this.editor.handle(input);
    }
  }
}
