import { isAtOrUnder } from "../../core/paths.ts";
/** Of a file or a folder. */
export interface Move {
  from: string;
  to: string;
  /** Every path in the project before the move. */
  paths: ReadonlySet<string>;
}

export function isMoved({ from }: Move, path: string | undefined): boolean {
  return path !== undefined && isAtOrUnder(path, from);
}

/** Where any path is after the move. */
export function movedTo(move: Move, path: string): string {
  return isMoved(move, path) ? move.to + path.slice(move.from.length) : path;
}
