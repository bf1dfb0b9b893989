import type { Approver } from "../core/approver.ts";
import { columnsOf, writeLine } from "./paint.ts";
import type { TaskView } from "./task-view.ts";
import { Transcript } from "./transcript.ts";

export const nobody: Approver = {
  reviewPlan: async () => ({ answer: "unanswered" }),
  permit: async () => ({ answer: "unanswered" }),
  confirm: async () => undefined,
  ask: async () => undefined,
};

/** The widest that keeps diffs unified, as a log should have them. */
const logColumns = 119;

/** Progress as plain lines on standard error, and nobody to ask. */
export function plainView(): TaskView {
  let afterGap = true;
  const transcript = new Transcript({
    columns: process.stderr.isTTY ? columnsOf(process.stderr) : logColumns,
    print(text) {
      if (text || !afterGap) writeLine(process.stderr, text);
      afterGap = text === "";
    },
  });
  return { approver: nobody, show: (event) => transcript.show(event), watch: (running) => running };
}
