import type { AddCommand } from "./host.ts";

export const addMemory: AddCommand = (program, host) => {
  const actions = () => import("./memory-actions.ts");
  program
    .command("remember <text...>")
    .description("keep a fact for later tasks in this project")
    .allowUnknownOption()
    .option("-g, --global", "keep it for every project")
    .action(async (words: string[], options: { global?: boolean }) =>
      (await actions()).remember(host, words.join(" "), options.global ? "global" : "project"),
    );

  const memory = program.command("memory").description("list, edit and forget remembered facts");
  memory
    .command("list", { isDefault: true })
    .description("list the facts with their numbers")
    .action(async () => (await actions()).listFacts(host));
  memory
    .command("edit <number> <text...>")
    .description("reword a fact")
    .allowUnknownOption()
    .action(async (number: string, words: string[]) => (await actions()).editFact(host, number, words.join(" ")));
  memory
    .command("forget <fact...>")
    .description("forget a fact, by its number or some of its words")
    .action(async (words: string[]) => (await actions()).forgetFact(host, words.join(" ")));
};
