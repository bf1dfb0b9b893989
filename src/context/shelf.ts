import { definitionsOf } from "../code/definitions.ts";
import { isSecretPath } from "../code/secrets.ts";
import type { TextFile } from "../core/change.ts";
import { Refusal } from "../core/errors.ts";
import type { Place } from "../core/event.ts";
import type { Hit } from "../core/finder.ts";
import { estimateTokens } from "../core/tokens.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { definitionAt, definitionExcerpt, type Excerpt, fileExcerpt, fits, lineExcerpt } from "./excerpt.ts";
import type { NamedPath } from "./named-paths.ts";

const leastRoom = 40;
const mostSymbols = 60;

/** The excerpts chosen so far, within a budget and with no line shown twice. */
export class Shelf {
  /** The symbols shown of each file. */
  readonly symbols = new Map<string, string[]>();
  private readonly excerpts: Excerpt[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly budget: number,
  ) {}

  get places(): Place[] {
    return this.excerpts.map(({ place }) => place);
  }

  get blocks(): string[] {
    return this.excerpts.map(({ text }) => text);
  }

  get text(): string {
    return this.blocks.join("\n");
  }

  hasNamesake({ symbol }: Place): boolean {
    return this.places.some((place) => place.symbol === symbol);
  }

  async show(place: Place): Promise<void> {
    const file = await this.read(place.path);
    if (!file || this.overlaps(place)) return;
    const definition = (await definitionsOf(file)).find(({ symbol }) => symbol === place.symbol);
    const room = this.room();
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
  async showFile(path: string, parts: Hit[], share: number, withOutline: boolean): Promise<void> {
    const file = await this.read(path);
    if (!file) return;
    const shown = () => this.places.some((place) => place.path === path);
    if (fits(file.text, share) && !shown() && (withOutline || !parts[0]?.named))
      return this.put(file, lineExcerpt(file, share));
    for (const part of parts) await this.show(part);
    if (withOutline || !shown()) await this.put(file, await fileExcerpt(file, Math.min(share / 2, this.room())));
  }

  private overlaps({ path, startLine, endLine }: Place): boolean {
    return this.places.some((place) => place.path === path && place.startLine <= endLine && startLine <= place.endLine);
  }

  /** The first excerpt leaves room for a second. */
  private room(): number {
    return Math.min(this.budget - estimateTokens(this.text), this.budget * 0.7);
  }

  private async put(file: TextFile, excerpt: Excerpt): Promise<void> {
    if (this.room() < leastRoom) return;
    this.excerpts.push(excerpt);
    const { symbol, startLine, endLine } = excerpt.place;
    const shown = (await definitionsOf(file)).filter(
      (each) =>
        each.symbol === symbol ||
        (startLine <= each.startLine && each.endLine <= endLine && excerpt.text.includes(each.name)),
    );
    // The parts of a function are changed by changing the function.
    const functions = shown.filter(({ kind }) => kind === "function").map((each) => each.symbol);
    const symbols = shown.filter(({ parent = "" }) => !functions.includes(parent)).map((each) => each.symbol);
    this.symbols.set(file.path, [...(this.symbols.get(file.path) ?? []), ...symbols.slice(0, mostSymbols)]);
  }

  private async read(path: string) {
    if (isSecretPath(path)) return undefined;
    try {
      const file = await this.workspace.read(path);
      this.workspace.markSeen(file);
      return file;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }
}
