import { existsSync, statSync } from "node:fs";
import { isInside } from "../workspace/paths.ts";
import type { Confinement } from "./confinement.ts";
import { realPath } from "./locations.ts";

/**
 * The arguments that confine a command on Linux. /tmp and /run are replaced, because they hold the sockets of Docker,
 * the desktop and the SSH agent. `mentions` is text whose paths under those two must stay readable.
 */
export function bubblewrap(confinement: Confinement, cwd: string, mentions: string[]): string[] {
  const { root, temp, writable, readOnly, hidden, shown, network } = confinement;
  const bind = (option: string, paths: string[]) => paths.flatMap((path) => [option, path, path]);
  const kept = keptReadable([root, temp, ...mentions, ...(network ? [realPath("/etc/resolv.conf")] : [])]);
  const hiddenFolders = hidden.filter((path) => statSync(path).isDirectory());
  const hiddenFiles = hidden.filter((path) => !hiddenFolders.some((folder) => isInside(folder, path)));
  return [
    ...["bwrap", "--die-with-parent", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"],
    ...(network ? [] : ["--unshare-net"]),
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run", "--bind", temp, "/tmp"],
    ...bind("--ro-bind-try", [...kept, root]),
    ...bind("--bind", [temp, ...writable]),
    ...bind("--ro-bind", readOnly),
    ...hiddenFolders.flatMap((path) => ["--tmpfs", path]),
    ...hiddenFiles.flatMap((path) => ["--dev-bind", "/dev/null", path]),
    ...bind("--ro-bind", shown),
    ...hiddenFolders.flatMap((path) => ["--remount-ro", path]),
    ...["--chdir", cwd, "--"],
  ];
}

/** Under /tmp the whole top folder is kept, so that a project there still sees what lies beside it. */
function keptReadable(texts: string[]): string[] {
  const paths = texts.flatMap((text) => [
    ...(/^\/tmp\/[^/]+/.exec(text) ?? []),
    ...(text.match(/(?<![\w./-])(\/tmp\/[^/\s:'";|&)]+|\/run\/(?!user\/\d+\/?($|[\s:]))[^\s:'";|&)]+)/g) ?? []),
  ]);
  return [...new Set(paths)].filter(
    (path) => !/\/\.\.?(\/|$)/.test(path) && existsSync(path) && !statSync(path).isSocket(),
  );
}
