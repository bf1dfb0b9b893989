import { speaksOf } from "../context/cues.ts";
import { gather, nothingGathered } from "../context/gather.ts";
import { gitQuestionIn, intentOf } from "../context/intent.ts";
import { say } from "../context/prompts.ts";
import { wantsWeb } from "../web/wanted.ts";
import type { Task } from "./context.ts";

/** Gathers for the task as it now stands, and shows the model what is new to it, followed by `closing`. */
export async function gatherFor(
  task: Task,
  closing: string,
  extra: { failure?: Failure; images?: string[] } = {},
): Promise<void> {
  const { request, mentions, recent, conversation, emit } = task;
  const { failure, images } = extra;
  emit({ type: "phase", phase: "gathering" });
  task.gathered = speaksOf(request, "small_talk")
    ? nothingGathered
    : await gather({ request, mentions, recent, failure: failure?.places }, task, task.budget, task.signal);
  task.looked = undefined;
  task.aims = undefined;
  // "Summarise this" means the attached text, the page or the diff, and a model that is also shown guesses at the project answers from those.
  const namesNothing = mentions.length === 0 && !task.gathered.parts.some(({ sure }) => sure);
  if (isAboutOtherText(task) && namesNothing) {
    task.gathered = { ...task.gathered, blocks: [], places: [] };
    if (task.options.attachments?.length) task.looked = [];
  }
  const { places, blocks, withheld } = task.gathered;
  emit({ type: "gathered", places });
  if (withheld.length > 0) emit({ type: "notice", level: "info", text: `Left out as secret: ${withheld.join(", ")}.` });
  // A small model attends only to what is near, so it is shown code again.
  const fresh = task.model.traits.small ? blocks : blocks.filter((block) => !conversation.holds(block));
  const { briefing } = task.dialogue.caller;
  if (briefing && intentOf(request) !== "question" && !conversation.holds(briefing)) conversation.tell(briefing);
  const content = [...fresh, ...(failure ? [say("failing", { ...failure })] : []), closing].join("\n");
  conversation.add({ role: "user", content, images }, closing);
}

const isAboutOtherText = ({ options, request }: Task) =>
  Boolean(options.attachments?.length || wantsWeb(request) || gitQuestionIn(request)) && intentOf(request) !== "change";

export interface Failure {
  command: string;
  cause: string;
  /** As `path:line`, one to a line. */
  places: string;
}
