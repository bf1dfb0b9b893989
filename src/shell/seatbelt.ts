import type { Confinement } from "./confinement.ts";

/** The arguments that confine a command on macOS. In a profile, the last rule that matches wins. */
export function seatbelt({ temp, writable, readOnly, hidden, shown, network }: Confinement): string[] {
  // A rule with no filter would apply to every path.
  const rule = (action: string, paths: string[]) =>
    paths.length > 0 ? [`(${action} ${paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(" ")})`] : [];
  const profile = [
    "(version 1)",
    "(allow default)",
    "(deny file-write*)",
    // Apple's compilers keep their caches under /var/folders, whatever TMPDIR says.
    ...rule("allow file-write*", ["/dev", "/private/tmp", "/private/var/folders", temp, ...writable]),
    ...rule("deny file-write*", readOnly),
    ...rule("deny file-read* file-write*", hidden),
    ...rule("allow file-read*", shown),
    "(deny appleevent-send)",
    "(deny signal)",
    "(allow signal (target same-sandbox))",
    ...(network
      ? []
      : [
          "(deny network-outbound)",
          '(allow network-outbound (remote ip "localhost:*"))',
          ...rule("allow network-outbound", [temp]),
        ]),
  ];
  return ["/usr/bin/sandbox-exec", "-p", profile.join("\n")];
}
