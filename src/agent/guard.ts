import type { ToolCall } from "../core/message.ts";
import type { ModelTraits } from "../core/model.ts";
import type { Outcome } from "./execute.ts";

const mostRepeats = 3;
/** A small model that has not finished a step by then is wandering. */
const mostTurnsWhenSmall = 10;

/** Watches one loop for a model that is getting nowhere. */
export class Guard {
  private readonly seen = new Set<string>();
  private repeats = 0;
  private faults = 0;
  private turns = 0;

  constructor(
    private readonly traits: ModelTraits,
    private readonly mostFaultsInARow = 4,
  ) {}

  /** The same call with the same result. A write starts the count again, so rerunning tests after one is no repeat. */
  isRepeat(call: ToolCall, { output, revert, stoppedBy }: Outcome): boolean {
    if (revert) {
      this.seen.clear();
      this.repeats = 0;
    }
    if (revert || stoppedBy) return false;
    const key = JSON.stringify([call.name, call.args, output.replace(/\d+/g, "")]);
    const isRepeat = this.seen.has(key);
    this.seen.add(key);
    if (isRepeat) this.repeats++;
    return isRepeat;
  }

  /** Called after each turn, with what went wrong in it, if anything did. */
  reasonToStop(fault: string | undefined): string | undefined {
    this.faults = fault === undefined ? 0 : this.faults + 1;
    if (this.faults >= this.mostFaultsInARow) {
      const lead = this.faults > 1 ? `The model failed ${this.faults} times in a row. Last` : "The model failed";
      return `${lead}: ${fault?.split("\n")[0]}`;
    }
    if (this.repeats > mostRepeats) return "The model kept repeating the same calls.";
    if (this.traits.small && ++this.turns >= mostTurnsWhenSmall)
      return `The model did not finish in ${this.turns} turns.`;
    return undefined;
  }
}
