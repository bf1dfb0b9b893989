import { UsageError } from "../core/errors.ts";
import type { Emit } from "../core/event.ts";
import { type Model, type ModelRequest, WindowOverflow } from "../core/model.ts";
import type { GitReader } from "../workspace/git.ts";
import { type ChangedFile, versionsOf } from "./changes.ts";
import { type Finding, findingsIn, pieceTokens, requestFor } from "./findings.ts";
import { mostChangedLines, type Piece, piecesOf } from "./pieces.ts";
import type { Range } from "./range.ts";

export interface Reviewer {
  model: Model;
  /** The name of the active server. */
  server: string;
  emit: Emit;
  signal: AbortSignal;
}

const mostFiles = 1000;
const draws = 2;

/** The pieces to review, and what is left out of them, each with its reason. */
export async function cutUp(
  files: ChangedFile[],
  range: Range,
  repository: { git: GitReader; root: string },
  { model, signal }: Reviewer,
): Promise<{ pieces: Piece[]; leftOut: string[] }> {
  if (files.length > mostFiles) {
    throw new UsageError(
      `${files.length} files have changed, and a review takes ${mostFiles}. Name a shorter range, or add built files to .gitignore.`,
    );
  }
  const pieces: Piece[] = [];
  const leftOut: string[] = [];
  for (const file of files) {
    signal.throwIfAborted();
    const texts = file.skipped ? undefined : await versionsOf(file, range, repository);
    const own = texts && piecesOf(file.path, texts.before, texts.after, pieceTokens(model.traits));
    const reason = !texts ? "not text" : own ? "no code changed" : `over ${mostChangedLines} changed lines`;
    if (own?.length) pieces.push(...own);
    else leftOut.push(`${file.path} (${file.skipped ?? reason})`);
  }
  return { pieces, leftOut };
}

/** Undefined if the model gave no usable reply. */
export async function reviewPiece(piece: Piece, reviewer: Reviewer): Promise<Finding[] | undefined> {
  const request = requestFor(piece, reviewer.model.traits);
  for (let draw = 0; draw < draws; draw++) {
    const reply = await ask({ ...request, draw }, reviewer).catch((error: unknown) => {
      if (!(error instanceof WindowOverflow)) throw error;
    });
    if (reply === undefined) break;
    const read = findingsIn(reply, piece);
    if (!read) continue;
    const text = `Dropped ${read.unplaced} of the model's findings in ${piece.path}, for citing no changed line.`;
    if (read.unplaced > 0) reviewer.emit({ type: "notice", level: "warning", text });
    return read.found;
  }
  return undefined;
}

async function ask(request: ModelRequest, { model, server, emit, signal }: Reviewer): Promise<string> {
  const start = () => emit({ type: "model-started", model: model.name, server });
  emit({ type: "request", request });
  start();
  const { text, usage } = await model.chat(request, { signal, onRetry: start });
  emit({ type: "model-finished", usage });
  return text;
}
