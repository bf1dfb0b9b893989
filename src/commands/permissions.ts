import type { AddCommand } from "./host.ts";

const actions = () => import("./permissions-actions.ts");

export const addPermissions: AddCommand = (program, host) => {
  const permissions = program
    .command("permissions")
    .description("list or revoke what is always allowed in this project");
  permissions
    .command("list", { isDefault: true })
    .description("list the grants")
    .action(async () => (await actions()).list(host));
  permissions
    .command("revoke")
    .description("take a grant back")
    .argument("[grant...]", "its number or its text")
    .option("--all", "take back every grant")
    .action(async (words: string[], options: { all?: boolean }) =>
      (await actions()).revoke(host, words.join(" "), options.all),
    );
};
