import type { AddCommand } from "./host.ts";

export interface AddFlags {
  keyVariable?: string;
  yes?: boolean;
}

const actions = () => import("./server-actions.ts");

export const addServer: AddCommand = (program, host) => {
  const server = program.command("server").description("use llama.cpp, LM Studio, vLLM or another model server");
  server
    .command("add <name> <url>")
    .description("add a server that has the OpenAI API")
    .option("--key-variable <name>", "the environment variable that holds its key")
    .option("-y, --yes", "do not ask, even if it is not on this machine")
    .action(async (name: string, url: string, flags: AddFlags) => (await actions()).add(host, name, url, flags));
  server
    .command("list")
    .alias("ls")
    .description("list the servers")
    .action(async () => (await actions()).list(host));
  server
    .command("use <name> [model]")
    .description('switch to a server, or back to "ollama"')
    .option("--embeddings", "use it for the index, not for chat")
    .action(async (name: string, model: string | undefined, { embeddings }: { embeddings?: boolean }) =>
      (await actions())[embeddings ? "useForEmbeddings" : "use"](host, name, model),
    );
  server
    .command("fallback [names...]")
    .description("set the servers to try, in order, when the active one is down")
    .option("--none", "try no others")
    .action(async (names: string[], { none }: { none?: boolean }) => (await actions()).setFallbacks(host, names, none));
  server
    .command("remove <name>")
    .alias("rm")
    .description("forget a server")
    .action(async (name: string) => (await actions()).remove(host, name));
};
