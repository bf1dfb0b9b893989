import type { AddCommand } from "./host.ts";

const actions = () => import("./model-actions.ts");

export const addModel: AddCommand = (program, host) => {
  const model = program.command("model").description("list, download, import, switch and remove models");
  model
    .command("list")
    .alias("ls")
    .description("list the installed models")
    .action(async () => (await actions()).showModels(host));
  model
    .command("pull <name>")
    .description("download a model")
    .option("-y, --yes", "make it the default without asking")
    .action(async (name: string, { yes }: { yes?: boolean }) => (await actions()).pull(host, name, yes));
  model
    .command("import <source>")
    .description("add a model from Hugging Face, a folder of safetensors or a GGUF file")
    .option("--name <name>", "what to call it")
    .option("--format <format>", "its chat format, such as chatml, where its files do not say")
    .option("--quantize <type>", "q8_0, q4_K_M or q4_K_S")
    .option("-y, --yes", "download it and make it the default without asking")
    .action(async (source: string, flags) => (await import("./model-import.ts")).importAndOffer(host, source, flags));
  model
    .command("use [name]")
    .description("switch to a model")
    .option("-y, --yes", "download it, if it is missing, without asking")
    .action(async (name: string | undefined, { yes }: { yes?: boolean }) => (await actions()).use(host, name, yes));
  model
    .command("remove <name>")
    .alias("rm")
    .description("delete a model from this machine")
    .option("-y, --yes", "do not ask")
    .action(async (name: string, { yes }: { yes?: boolean }) => (await actions()).remove(host, name, yes));
};
