import type { AddCommand } from "./host.ts";

export const addDoctor: AddCommand = (program, host) => {
  program
    .command("doctor")
    .description("check the set-up, and say how to mend each problem")
    .option("--quick", "do not load the model or measure it")
    .action(async ({ quick }: { quick?: boolean }) => (await import("./doctor-actions.ts")).doctor(host, quick));
};
