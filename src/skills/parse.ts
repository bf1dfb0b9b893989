import matter from "gray-matter";
import { UsageError } from "../core/errors.ts";

export interface SkillText {
  description: string;
  /** The instructions, without their front matter. */
  text: string;
  /** False for a skill that is loaded only by its name. */
  automatic: boolean;
}

const maxDescriptionLength = 1024;

export function parseSkill(source: string): SkillText {
  const { fields, body } = splitFrontMatter(source.trimStart());
  const given = typeof fields.description === "string" ? fields.description.trim() : "";
  const description = (given || firstParagraph(body)).replace(/\s+/g, " ").slice(0, maxDescriptionLength);
  if (!description) throw new UsageError("it has no description and no text");
  return {
    description,
    text: body.trim() || description,
    automatic: !isTrue(fields["disable-model-invocation"]),
  };
}

/** A list is never turned into text: through YAML's aliases, a few lines can stand for gigabytes. */
function isTrue(value: unknown): boolean {
  return typeof value !== "object" && String(value).toLowerCase() === "true";
}

function splitFrontMatter(source: string): { fields: Record<string, unknown>; body: string } {
  if (!/^---(?!-)/.test(source)) return { fields: {}, body: source };
  const [block, language = "", yaml = ""] = /^---(.*)\n([\s\S]*?)^---[ \t]*$/m.exec(source) ?? [];
  if (!block) throw new UsageError("its front matter has no closing --- line");
  if (!/^(ya?ml)?$/i.test(language.trim())) throw new UsageError("its front matter is not YAML");
  const fields = [yaml, quoteValues(yaml)].reduce<object | undefined>(
    (read, text) => read ?? readYaml(text),
    undefined,
  );
  if (!fields) throw new UsageError("its front matter is not valid YAML");
  const entries = Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value]);
  return { fields: Object.fromEntries(entries), body: source.slice(block.length) };
}

function readYaml(yaml: string): object | undefined {
  const refuse = () => {
    throw new Error("Front matter is never run as code.");
  };
  try {
    return matter(`---\n${yaml}---`, { engines: { javascript: refuse } }).data ?? {};
  } catch {
    return undefined;
  }
}

/** People write `description: Deploy: staging only` and `globs: *.ts`, which YAML rejects. */
function quoteValues(yaml: string): string {
  return yaml.replace(/^([\w-]+):[ \t]*([^\s|>].*(?:\n[ \t]+\S.*)*)/gm, (line, key, value) =>
    /^(["']).*\1\s*$/s.test(value) ? line : `${key}: ${JSON.stringify(value.trim())}`,
  );
}

function firstParagraph(body: string): string {
  const prose = body.replace(/^#+ .*$|^.+\n[=-]{3,}$/gm, "").trim() || body.replace(/^#+ /gm, "").trim();
  return prose.split(/\n\s*\n/, 1)[0] ?? "";
}
