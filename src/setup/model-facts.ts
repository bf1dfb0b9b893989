import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { type JsonObject, readJsonFile } from "../config/json-file.ts";
import { UsageError } from "../core/errors.ts";
import { hasKey, readHead, textIn } from "./gguf.ts";
import { importDefaults } from "./import-defaults.ts";
import { isGguf, type ModelFolder } from "./model-files.ts";

/** What a model's own files say of it. */
export interface ModelFacts {
  embeds: boolean;
  /** Its Jinja chat template, or nothing. */
  jinja: string;
  /** The tokenizer's true label, where Ollama's converter would miss it. */
  label?: string;
}

export async function factsOf(model: ModelFolder): Promise<ModelFacts> {
  if (!isGguf(model.files)) return safetensorsFacts(model);
  const head = await readHead(join(model.folder, model.files[0]?.path ?? ""));
  return {
    embeds: hasKey(head, `${textIn(head, "general.architecture")}.pooling_type`),
    jinja: textIn(head, "tokenizer.chat_template") ?? "",
  };
}

function safetensorsFacts({ folder, files }: ModelFolder): ModelFacts {
  const has = (path: string) => files.some((file) => file.path === path);
  const text = (path: string) => (has(path) ? readFileSync(join(folder, path), "utf8") : "");
  const json = (path: string) => readJsonFile(join(folder, path));
  const embeds = has("modules.json") || /bert/i.test(String(json("config.json").model_type));
  if (embeds) {
    const pooling = posix.join(
      /"path":\s*"(\w*Pooling)"/.exec(text("modules.json"))?.[1] ?? "1_Pooling",
      "config.json",
    );
    const lost = ["modules.json", pooling].find((path) => !has(path));
    if (lost)
      throw new UsageError(`An embedding model needs its ${lost}, and ${folder} has none. Copy the whole model.`);
    return { embeds, jinja: "" };
  }
  const inline = json("tokenizer_config.json").chat_template;
  const jinja = text("chat_template.jinja") || text("chat_template.json") || (inline ? JSON.stringify(inline) : "");
  return { embeds, jinja, label: importDefaults.tokenizer_labels[stepsOf(json("tokenizer.json").pre_tokenizer)] };
}

function stepsOf(preTokenizer: unknown): string {
  const { type = "", pretokenizers } = (preTokenizer ?? {}) as JsonObject;
  return Array.isArray(pretokenizers) ? pretokenizers.map(stepsOf).join(" ") : String(type);
}
