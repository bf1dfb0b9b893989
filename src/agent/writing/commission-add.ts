import { type Definition, definitionsOf } from "../../code/definitions.ts";
import { languageOf } from "../../code/language.ts";
import { say } from "../../context/prompts.ts";
import type { TextFile } from "../../core/change.ts";
import type { CodeStep } from "../calling/caller.ts";
import type { Task } from "../context.ts";
import type { Brief, Commission } from "./commission.ts";
import { commissionDefinition } from "./commission-definition.ts";
import { commissionSection } from "./commission-section.ts";
import { nearFor } from "./neighbour.ts";
import { vettingFor } from "./vetting.ts";

/** What is to be added, and where. */
export interface Addition {
  file: TextFile;
  name?: string;
  /** The symbol that places it. */
  near?: string;
  definitions: Definition[];
}

/** Asks for a new definition, section, key or line. */
export async function commissionAdd(
  task: Task,
  step: CodeStep & { action: "add" },
  file: TextFile,
  brief: Brief,
  draw: number,
): Promise<Commission> {
  const { path } = file;
  const kind = languageOf(path)?.kind;
  const definitions = await definitionsOf(file);
  const near = nearFor(task, step, definitions);
  if (kind === "code")
    return commissionDefinition(
      task,
      { file, definitions, near, name: /[\w$]+(?![\w$.])/.exec(step.symbol ?? "")?.[0] },
      brief,
      draw,
    );
  if (kind === "docs") return commissionSection(task, { file, definitions, near, name: step.symbol }, brief, draw);
  const { vet } = vettingFor(task, file, draw);
  return {
    prompt: say("add", { ...brief, symbol: kind ? (step.symbol ?? "part") : "line" }),
    toCall: (code) => ({ name: "add", args: { path, new: vet("", code), near } }),
  };
}
