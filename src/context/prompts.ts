import { readDefaults } from "../config/defaults.ts";
import type { ToolCalling } from "../core/model.ts";

type Said =
  | "planning"
  | "task"
  | "question"
  | "recap"
  | "rules"
  | "level"
  | "skill"
  | "memory"
  | "failing"
  | "leads"
  | "empty_project"
  | "answer"
  | "chat"
  | "revise"
  | "replan"
  | "files_made"
  | "plan_taken"
  | "no_plan"
  | "plan"
  | "user_says"
  | "step"
  | "step_result"
  | "open_step"
  | "next"
  | "repair"
  | "rewrite"
  | "rewrite_lines"
  | "pick_lines"
  | "symptom"
  | "pattern"
  | "callable"
  | "fields"
  | "add"
  | "asserting"
  | "comment"
  | "guard"
  | "write"
  | "mention"
  | "this_step"
  | "failed_before"
  | "dropped";

type Problem =
  | "no_plan"
  | "no_change"
  | "not_json"
  | "no_such_tool"
  | "bad_arguments"
  | "lost_call"
  | "cut_off"
  | "looped"
  | "same_code"
  | "unbound"
  | "misnamed"
  | "lost_code"
  | "still_called"
  | "no_code"
  | "repeated"
  | "planning_only"
  | "planned_already"
  | "forbidden"
  | "test_untouchable";

type Values = Record<string, string | number>;

export const prompts = readDefaults<{
  next_definition: string[];
  hint: { when: string; say: Record<string, string> }[];
  system: Record<ToolCalling, string>;
  say: Record<Said, string>;
  problem: Record<Problem, string>;
  example: { user: string; assistant: string; plans?: boolean }[];
}>("prompts");

export const say = (name: Said, values: Values = {}) => fill(prompts.say[name], values);
export const problem = (name: Problem, values: Values = {}) => fill(prompts.problem[name], values);

/** In one pass, so that a value that holds `{name}` stays as it is. */
function fill(template: string, values: Values): string {
  return template.replace(/\{(\w+)\}/g, (blank, name: string) => String(values[name] ?? blank));
}
