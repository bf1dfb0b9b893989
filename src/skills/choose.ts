import { readDefaults } from "../config/defaults.ts";
import type { Project } from "../core/project.ts";
import { estimateTokens } from "../core/tokens.ts";
import { rank } from "../ranking/rank.ts";
import { wordsOf } from "../ranking/words.ts";
import { findSkills, type Skill } from "./find.ts";

const maxSkills = 2;
/** A second skill must score this share of the first. */
const runnerUpShare = 0.85;

/** The skills to load for a task. `/name` at its start names one outright. Those past `maxTokens` are left out. */
export async function skillsFor(
  task: string,
  project: Project,
  maxTokens = Number.POSITIVE_INFINITY,
): Promise<{ skills: Skill[]; notices: string[] }> {
  const notices: string[] = [];
  const installed = findSkills(project, (problem) => notices.push(problem));
  const called = /^\s*\/(\S+)/.exec(task)?.[1]?.toLowerCase();
  const named = installed.find(({ name }) => name === called);
  const skills: Skill[] = [];
  let room = maxTokens;
  for (const skill of named ? [named] : fittingSkills(task, installed)) {
    const tokens = estimateTokens(skill.text);
    if (tokens > room) {
      notices.push(`Left out the skill ${skill.name}: it takes about ${tokens} tokens, and there is room for ${room}.`);
    } else {
      skills.push(skill);
      room -= tokens;
    }
  }
  return { skills, notices };
}

/** Ranking orders the skills, but one shared word gives a score, so a skill must also show enough evidence. */
export function fittingSkills(task: string, installed: Skill[]): Skill[] {
  const everyday = new Set(wordsOf(readDefaults<{ everyday: string }>("skills").everyday));
  const asked = new Set(wordsOf(task));
  const fitting = rank(
    task,
    installed.filter(({ automatic }) => automatic),
    ({ name, description }) => ({ name, text: description }),
  ).filter(({ item }) => fits(item, asked, everyday));
  const best = fitting[0]?.score ?? 0;
  return fitting
    .filter(({ score }) => score >= best * runnerUpShare)
    .slice(0, maxSkills)
    .map(({ item }) => item);
}

/** The whole name, or two telling words in common; a long task meets more by chance, so it needs more. */
function fits(skill: Skill, asked: Set<string>, everyday: Set<string>): boolean {
  const name = wordsOf(skill.name);
  const telling = (word: string) => !everyday.has(word) && !/^\d+$/.test(word);
  const isNamed = name.every((word) => asked.has(word)) && (name.length > 1 || name.some(telling));
  const shared = new Set([...name, ...wordsOf(skill.description)].filter((word) => asked.has(word) && telling(word)));
  return isNamed || shared.size >= Math.max(2, Math.log2(asked.size) - 2);
}
