import type { AddCommand } from "./host.ts";

export interface ClearFlags {
  history?: boolean;
  yes?: boolean;
}

const actions = () => import("./session-actions.ts");

export const addSession: AddCommand = (program, host) => {
  const session = program.command("session").description("list, export and delete saved conversations");
  session
    .command("list")
    .alias("ls")
    .description("list this project's sessions")
    .action(async () => (await actions()).showSessions(host));
  session
    .command("export [id]")
    .description("print a session as Markdown")
    .option("--json", "print its events, one a line")
    .action(async (id: string | undefined, { json }: { json?: boolean }) =>
      (await actions()).exportSession(host, id, json),
    );
  session
    .command("delete [id]")
    .alias("rm")
    .description("erase a session")
    .action(async (id?: string) => (await actions()).deleteSession(host, id));
  program
    .command("clear")
    .description("erase the conversation and start afresh")
    .option("--history", "erase all this project's sessions and task history too")
    .option("-y, --yes", "do not ask")
    .action(async (flags: ClearFlags) => (await actions()).clear(host, flags));
};
