import { type Definition, definitionsOf } from "../../code/definitions.ts";
import { isSecretPath } from "../../code/secrets.ts";
import { unlessRefused } from "../../core/errors.ts";
import type { Place } from "../../core/event.ts";
import type { Finder } from "../../core/finder.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { definitionAt } from "../excerpt.ts";

/** A place that a request may be about. */
export interface Target extends Place {
  /** Absent for loose lines. */
  definition?: Definition;
  /** The text of its lines. */
  code: string;
  score: number;
  /** The query named it exactly. */
  named: boolean;
}

/** Below this score, the words that led to a place are little more than chance. */
export const weakScore = 0.4;

/** The questions that aiming asks of a project. Each file is read and parsed once. */
export class Lookup {
  private readonly parsed = new Map<string, Promise<{ text: string; definitions: Definition[] }>>();

  constructor(
    readonly workspace: Workspace,
    private readonly finder: Finder,
    readonly files: readonly string[],
    private readonly signal: AbortSignal,
  ) {}

  async find(query: string, within?: string[], limit = 30): Promise<Target[]> {
    const hits = await this.finder.find(query, { limit, within, signal: this.signal });
    const targets = hits.map(async (hit) => {
      const { text, definitions } = await this.open(hit.path);
      const found = definitions.find(({ symbol }) => symbol === hit.symbol);
      const definition = found && implementationOf(found, definitions, text);
      const { symbol, startLine, endLine } = definition && definition !== found ? definition : hit;
      const lines = () => text.split("\n", hit.endLine).slice(hit.startLine - 1);
      return {
        ...{ ...hit, symbol, startLine, endLine },
        definition,
        code: definition ? text.slice(definition.start, definition.end) : lines().join("\n"),
      };
    });
    return Promise.all(targets);
  }

  /** The definitions that have one of these names. */
  async named(names: string[], within?: string[]): Promise<Target[]> {
    if (names.length === 0) return [];
    const hits = await this.find(names.map((name) => `${name}()`).join(" "), within, 60);
    return hits.filter(({ named, definition }) => named && definition);
  }

  /** Every definition of a file. */
  async targetsIn(path: string): Promise<(Target & { definition: Definition })[]> {
    const { text, definitions } = await this.open(path);
    return definitions.map((definition) => {
      const { symbol, startLine, endLine, start, end } = definition;
      return { path, symbol, startLine, endLine, definition, code: text.slice(start, end), score: 1, named: false };
    });
  }

  /** The function around a line, or failing that the innermost definition. */
  async around(path: string, line: number): Promise<Target | undefined> {
    const targets = await this.targetsIn(path);
    const definition = definitionAt((await this.open(path)).definitions, line);
    return targets.find((target) => target.definition === definition);
  }

  async textOf(path: string): Promise<string> {
    return (await this.open(path)).text;
  }

  private open(path: string) {
    const parse = async () => {
      const file = isSecretPath(path) ? undefined : await unlessRefused(this.workspace.read(path));
      return { text: file?.text ?? "", definitions: file ? await definitionsOf(file) : [] };
    };
    const parsed = this.parsed.get(path) ?? parse();
    this.parsed.set(path, parsed);
    return parsed;
  }
}

/** An overload only declares what the last of its namesakes does. */
function implementationOf(definition: Definition, all: Definition[], text: string): Definition | undefined {
  if (!/@(?:\w+\.)?overload\b/.test(text.slice(definition.start, definition.head))) return definition;
  return all.findLast(({ name, parent }) => name === definition.name && parent === definition.parent);
}

export const isSame = (a: Place, b: Place) => a.path === b.path && a.startLine === b.startLine && a.symbol === b.symbol;
export const isWithin = (inner: Place, outer: Place) =>
  inner.path === outer.path && inner.symbol?.startsWith(`${outer.symbol}.`) === true;

/** What a definition does, without its signature and documentation. */
export function bodyOf({ code, definition }: Pick<Target, "code" | "definition">): string {
  if (!definition) return code;
  const { docstring, body, head, start } = definition;
  return code.slice((docstring?.end ?? body?.start ?? head) - start);
}
