import { Activity } from "./activity.ts";
import { screenApprover } from "./approver.ts";
import type { Screen } from "./screen.ts";
import type { TaskView } from "./task-view.ts";
import { Transcript } from "./transcript.ts";

/** While whole lines come faster than this, showing the unfinished one would only flicker. */
const previewAfterMs = 250;

/** In `run`, the answer is kept for standard output, and the keyboard is not held, so Esc does nothing. */
export async function liveView(screen: Screen, place: "prompt" | "run"): Promise<TaskView> {
  const transcript = new Transcript(screen);
  const { reply, preview } = place === "prompt" ? await streamedReply(screen) : {};
  let activity: Activity | undefined;
  return {
    approver: screenApprover(screen, (question) => reply?.hasSaid(question) ?? false),
    show(event) {
      reply?.show(event);
      transcript.show(event);
      activity?.record(event);
    },
    async watch(running, signal) {
      const current = new Activity(screen.clock, `${place === "prompt" ? "Esc" : "Ctrl+C"} stops`);
      activity = current;
      const stop = screen.animate((width, spinner) => {
        const pending = preview?.(width) ?? [];
        const gap = pending.length > 0 || !screen.afterGap ? [""] : [];
        return [...pending, ...gap, ...current.render(width, spinner, signal.aborted)];
      });
      try {
        return await running;
      } finally {
        reply?.close();
        stop();
      }
    },
  };
}

/** Markdown and its highlighter are slow to load, and `run` has no use for them until it ends. */
async function streamedReply(screen: Screen) {
  const [{ MarkdownStream }, { Reply }] = await Promise.all([import("./markdown.ts"), import("./reply.ts")]);
  let printedAt = 0;
  const markdown = new MarkdownStream({
    get columns() {
      return screen.columns;
    },
    print(text) {
      printedAt = Date.now();
      screen.print(text);
    },
  });
  return {
    reply: new Reply(screen, markdown),
    preview: (width: number) => (Date.now() - printedAt < previewAfterMs ? [] : markdown.pending(width)),
  };
}
