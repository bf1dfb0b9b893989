import { fenced } from "../code/fence.ts";
import { maskSecrets } from "../code/secrets.ts";
import { readDefaults } from "../config/defaults.ts";
import { say } from "../context/prompts.ts";
import { printable } from "../core/printable.ts";
import type { Task } from "./context.ts";

/** Token counts are estimates, and the plan and its steps need room too. */
const shareOfRoom = 0.6;
const leastTokens = 100;

/** Tells the model the text that came with the task, cut to what the window can spare. */
export function attach({ options, request, model, budget, dialogue, conversation, outputs, emit }: Task): void {
  const { attachments = [] } = options;
  if (attachments.length === 0) return;
  const policy = readDefaults<{ said: string; most_tokens: number; most_tokens_if_small: number }>("attachments");
  const room = (dialogue.roomBeside(request) - budget.gather) * shareOfRoom;
  const most = Math.min(room, model.traits.small ? policy.most_tokens_if_small : policy.most_tokens);
  const tokensEach = Math.max(Math.floor(most / attachments.length), leastTokens);
  for (const { name, text } of attachments) {
    const whole = maskSecrets(printable(text));
    const shown = outputs.shorten(whole, tokensEach);
    if (shown !== whole) {
      const notice = `The text from ${name} was cut to about ${tokensEach} tokens, so the model sees only part of it.`;
      emit({ type: "notice", level: "warning", text: notice });
    }
    const values = { name, text: fenced(shown) };
    conversation.tell(
      policy.said.replace(/\{(name|text)\}/g, (_, key: keyof typeof values) => values[key]),
      say("dropped"),
    );
  }
}
