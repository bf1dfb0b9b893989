import type { Jobs } from "../core/assistant.ts";
import { UsageError } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import type { AddCommand, Host } from "./host.ts";

const shownLines = 100;

export const addJobs: AddCommand = (program, host) => {
  const { terminal } = host;
  const command = program.command("jobs").description("list, read or stop background jobs");
  command
    .command("show", { isDefault: true })
    .description("list the jobs, or show the end of one's output")
    .argument("[id]", "such as j1")
    .action((named?: string) => {
      const all = host.assistant?.jobs.list() ?? [];
      if (named) {
        const { jobs, id } = find(host, named);
        terminal.print(
          jobs.output(id)?.trimEnd().split("\n").slice(-shownLines).join("\n") || "It has printed nothing.",
        );
      } else {
        const lines = all.map(
          ({ id, running, command }) => `${id}  ${running ? "running" : "ended  "}  ${printable(command)}`,
        );
        terminal.print(lines.join("\n") || "There are no jobs. One lasts only as long as the freeai that started it.");
      }
    });
  command
    .command("stop")
    .description("stop a job and all that it started")
    .argument("<id>", "such as j1")
    .action(async (named: string) => {
      const { jobs, id } = find(host, named);
      await jobs.stop(id);
      terminal.print(`Stopped ${id}.`);
    });
};

function find({ assistant }: Host, named: string): { jobs: Jobs; id: string } {
  const id = `j${named.replace(/^j/i, "")}`;
  if (!assistant?.jobs.list().some((job) => job.id === id)) {
    throw new UsageError(`There is no job "${printable(named)}". \`jobs\` lists them.`);
  }
  return { jobs: assistant.jobs, id };
}
