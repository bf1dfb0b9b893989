import { hasCode } from "../core/errors.ts";

const causes: [codes: string[], cause: string][] = [
  [["ENOSPC", "EDQUOT"], "the disk is full. Free some space and try again."],
  [["EROFS"], "the disk is read-only."],
  [["EACCES", "EPERM"], "permission is denied. Check the permissions of it and its folder."],
  [["EBUSY", "ETXTBSY"], "another program is using it. Close that program and try again."],
  [["ENOTDIR", "EEXIST"], "a file stands where a folder is needed."],
  [["ENAMETOOLONG"], "its name is too long."],
];

/** Why the system refused, in words that end a sentence. */
export function diskCause(error: unknown): string | undefined {
  return causes.find(([codes]) => hasCode(error, ...codes))?.[1];
}
