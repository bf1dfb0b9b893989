import type { AddCommand } from "./host.ts";

export interface TraceFlags {
  json?: boolean;
  follow?: boolean;
  slow?: string;
  otlp?: string;
  prompts?: boolean;
  offline?: boolean;
}

export const addTrace: AddCommand = (program, host) => {
  program
    .command("trace [session]")
    .description("show where a session's time went")
    .option("--json", "print one span a line")
    .option("--follow", "keep printing spans as they end")
    .option("--slow <ms>", "only spans that took at least this long")
    .option("--otlp <url>", "send the spans to an OpenTelemetry collector")
    .option("--prompts", "with --otlp, send the text of tasks, prompts and commands too")
    .option("--offline", "let nothing leave this machine")
    .action(async (session: string | undefined, flags: TraceFlags) =>
      (await import("./trace-actions.ts")).showTrace(host, session, flags),
    );
};
