import { type Language, languageOf } from "../../code/language.ts";
import { callsFunction } from "../../code/references.ts";
import { proseOf } from "../../context/clauses.ts";
import { regExpOf, speaksOf } from "../../context/cues.ts";
import { problem, say } from "../../context/prompts.ts";
import type { TextFile } from "../../core/change.ts";
import { Refusal } from "../../core/errors.ts";
import type { Task } from "../context.ts";
import {
  addsWordOf,
  changesOnlyComments,
  changesOnlySpace,
  dropsMuch,
  newFacts,
  onlyAdditions,
  withEscapesKept,
} from "./scrutiny.ts";
import { choosyDraws } from "./usable.ts";

/** How a small model's draft is mended or turned down, and what a second draw is reminded of. */
export function vettingFor({ model, gathered, request, plan }: Task, file: TextFile, draw: number) {
  if (!model.traits.small) return { vet: (_old: string, draft: string) => draft, reminder: "" };
  const kind = languageOf(file.path)?.kind;
  const parts = gathered.parts.filter(({ targets }) => targets.has(file.path));
  const clause = parts.length === 1 ? parts[0] : undefined;
  const isChoosy = draw < choosyDraws;
  const wishes = clause && kind === "docs" && clause.verb !== "delete" ? clause.text : "";
  const isAddition = clause?.verb ? wishes !== "" && clause.verb === "add" : speaksOf(wishes, "to_cover");
  const facts = kind === "docs" ? newFacts(wishes, file.text, file.path) : mustHold(clause?.text ?? "", kind);
  const reminder = facts.length > 0 ? say("mention", { words: facts.join(", ") }) : problem("same_code");

  const doomed = plan?.steps.flatMap((step) => (step.action === "delete" && step.symbol) || []) ?? [];

  function vet(old: string, draft: string): string {
    const stillCalled = kind === "code" && doomed.find((name) => callsFunction(draft, name));
    if (stillCalled) throw new Refusal(problem("still_called", { name: stillCalled }));
    if (isChoosy && kind === "code" && !speaksOf(request, "trimmings") && changesOnlyComments(old, draft)) {
      throw new Refusal(problem("same_code"));
    }
    if (isChoosy && kind !== "docs" && doomed.length === 0 && !speaksOf(request, "shortening") && dropsMuch(old, draft))
      throw new Refusal(problem("lost_code"));
    if (kind === "docs" && changesOnlySpace(old, draft) && !speaksOf(request, "trimmings")) {
      throw new Refusal(problem("same_code"));
    }
    const lacksFact =
      (draw < 2 || kind === "data") && facts.some((fact) => !draft.toLowerCase().includes(fact.toLowerCase()));
    const isEcho = draft.includes(say("mention", { words: "" }));
    if (isEcho || lacksFact || (isAddition && !addsWordOf(request, old, draft))) throw new Refusal(reminder);
    const extendsList =
      kind === "data" && /^\s*- /m.test(old) && speaksOf(request, "extending") && !speaksOf(request, "shortening");
    if (extendsList) return onlyAdditions(old, draft);
    if (isAddition && old) return onlyAdditions(old, draft);
    return speaksOf(request, "escaping") ? draft : withEscapesKept(old, draft);
  }
  return { vet, reminder: draw > 0 ? `\n${reminder}` : "" };
}

/** The error that code is to raise, or the version that a setting is to have. */
function mustHold(clause: string, kind: Language["kind"] | undefined): string[] {
  const prose = proseOf(clause);
  if (kind === "code") return prose.match(regExpOf("raised", "g")) ?? [];
  return (kind === "data" && prose.match(/(?<=\bto v?)\d+(?:\.\d+)+/)?.slice(0, 1)) || [];
}
