import { definitionsOf } from "../code/definitions.ts";
import { languageOf } from "../code/language.ts";
import { isSecretPath, maskSecrets } from "../code/secrets.ts";
import type { TextFile } from "../core/change.ts";
import { unlessRefused } from "../core/errors.ts";
import type { Place } from "../core/event.ts";
import type { Hit } from "../core/finder.ts";
import { estimateTokens } from "../core/tokens.ts";
import { rank } from "../ranking/rank.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { definitionAt, definitionExcerpt, type Excerpt, fileExcerpt, fits, lineExcerpt, linesOf } from "./excerpt.ts";
import type { NamedPath } from "./named-paths.ts";
import { say } from "./prompts.ts";

/** Files, each with the symbols that a step may name in it. */
export type Targets = Map<string, string[]>;

const leastRoom = 40;
const leadLength = 70;
const mostLeads = 10;
const mostSymbols = 60;

/** The excerpts chosen so far, within a budget and with no line shown twice. */
export class Shelf {
  private readonly excerpts: Excerpt[] = [];
  private readonly lists: string[] = [];
  private targets: Targets = new Map();

  /** The budget is shared among `clauses`, each of which ends with `takeTargets`. */
  constructor(
    private readonly workspace: Workspace,
    private readonly budget: number,
    private clauses: number,
  ) {}

  get places(): Place[] {
    return this.excerpts.map(({ place }) => place);
  }

  get blocks(): string[] {
    return [...this.excerpts.map(({ text }) => text), ...this.lists];
  }

  get text(): string {
    return this.blocks.join("\n");
  }

  /** Whether anything has been shown for the present clause. */
  get isBusy(): boolean {
    return this.targets.size > 0;
  }

  hasNamesake({ symbol }: Place): boolean {
    return this.places.some((place) => place.symbol === symbol);
  }

  takeTargets(named: string[]): Targets {
    const targets = new Map([...named.map((path): [string, string[]] => [path, []]), ...this.targets]);
    this.targets = new Map();
    this.clauses = Math.max(1, this.clauses - 1);
    return targets;
  }

  async show(...places: Place[]): Promise<void> {
    for (const place of places) await this.showOne(place);
  }

  private async showOne(place: Place): Promise<void> {
    const file = await this.read(place.path);
    if (!file) return;
    const room = this.room();
    // One key says little without its neighbours.
    if (languageOf(file.path)?.kind === "data" && fits(file.text, room * 0.7))
      return this.put(file, lineExcerpt(file, room));
    const definition = (await definitionsOf(file)).find(({ symbol }) => symbol === place.symbol);
    await this.put(
      file,
      definition
        ? await definitionExcerpt(file, definition, room)
        : lineExcerpt(file, room, place.startLine, place.endLine),
    );
  }

  async showAround({ path, line = 1 }: NamedPath): Promise<void> {
    const file = await this.read(path);
    const definition = file && definitionAt(await definitionsOf(file), line);
    const { symbol, startLine = Math.max(1, line - 5), endLine = line + 5 } = definition ?? {};
    await this.show({ path, symbol, startLine, endLine });
  }

  /** A small file whole; a large one as the parts that fit the task, with its outline if asked or if none do. */
  async showFile(path: string, findParts: () => Promise<Hit[]>, share: number, withOutline: boolean): Promise<void> {
    const file = await this.read(path);
    if (!file) return;
    const isShown = () => this.targets.has(path);
    if (fits(file.text, share) && !isShown()) return this.put(file, lineExcerpt(file, share));
    await this.show(...(await findParts()));
    if (withOutline || !isShown())
      await this.put(file, await fileExcerpt(file, Math.min(share / 2, this.room())), true);
  }

  /** Offers hits as targets by one line each: the line that best fits the query. */
  async list(hits: Hit[], query: string): Promise<void> {
    const leads: string[] = [];
    const kindOf = (place?: Place) => languageOf(place?.path ?? "")?.kind;
    for (const hit of hits.filter((hit) => kindOf(hits[0]) === "code" || kindOf(hit) !== "code")) {
      const { path, symbol, startLine, endLine } = hit;
      const holds = (other: Place) =>
        other !== hit && other.path === path && startLine <= other.startLine && other.endLine <= endLine;
      const file = symbol && ![...hits, ...this.places].some(holds) ? await this.read(path) : undefined;
      if (!file || !symbol || leads.length === mostLeads) continue;
      const lines = linesOf(maskSecrets(file.text)).slice(startLine - 1, endLine);
      const line = rank(query, lines, (text) => ({ name: "", text }))[0]?.item;
      if (line === undefined) continue;
      const whole = lines.join(" ").replace(/\s+/g, " ").trim();
      leads.push(`${symbol} in ${path}: ${whole.length <= leadLength ? whole : line.trim().slice(0, leadLength)}`);
      this.targets.set(path, [...(this.targets.get(path) ?? []), symbol]);
    }
    if (leads.length > 0) this.lists.push(say("leads", { leads: leads.join("\n") }));
  }

  async read(path: string): Promise<TextFile | undefined> {
    return isSecretPath(path) ? undefined : unlessRefused(this.workspace.read(path));
  }

  /** One excerpt leaves room for another, and for the clauses to come. */
  private room(): number {
    return Math.min((this.budget - estimateTokens(this.text)) / this.clauses, this.budget * 0.7);
  }

  private async put(file: TextFile, excerpt: Excerpt, isOutline = false): Promise<void> {
    const { path, symbol, startLine, endLine } = excerpt.place;
    const isShown =
      !isOutline &&
      this.places.some((place) => place.path === path && place.startLine <= startLine && endLine <= place.endLine);
    const isCramped = this.room() < leastRoom || (this.isBusy && !isOutline && excerpt.isPartial);
    if (!isShown && isCramped) return;
    if (!isShown) this.excerpts.push(excerpt);
    this.workspace.markSeen(file);

    const inside = (await definitionsOf(file)).filter(
      (each) =>
        each.symbol === symbol ||
        (startLine <= each.startLine && each.endLine <= endLine && excerpt.text.includes(each.name)),
    );
    // The parts of a function are changed by changing the function.
    const functions = inside.filter(({ kind }) => kind === "function").map((each) => each.symbol);
    const symbols = inside.filter(({ parent = "" }) => !functions.includes(parent)).map((each) => each.symbol);
    this.targets.set(path, [...new Set([...(this.targets.get(path) ?? []), ...symbols.slice(0, mostSymbols)])]);
  }
}
