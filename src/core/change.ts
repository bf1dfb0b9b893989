/** A file as all of freeai sees it: decoded, with no BOM and LF line ends, whatever is on disk. */
export interface TextFile {
  /** Relative to the project with forward slashes, or absolute when outside it. */
  path: string;
  text: string;
}

export interface FileChange {
  path: string;
  /** `replace` overwrites a whole file; `move` brings the file at `from` here. */
  kind: "create" | "edit" | "replace" | "delete" | "move";
  /** Empty for a file that does not exist or is not text. */
  before: string;
  after: string;
  from?: string;
}
