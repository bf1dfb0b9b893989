export interface Project {
  /** The git root, or else the starting folder. Absolute, with links resolved. */
  root: string;
  /** Where freeai was started. */
  cwd: string;
  isGit: boolean;
  /** freeai's home. */
  home: string;
  /** This project's own folder under the home: its answers, grants, journal, sessions and index. */
  data: string;
}
