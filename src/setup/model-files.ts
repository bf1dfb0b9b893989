import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../core/errors.ts";
import { importDefaults } from "./import-defaults.ts";

export interface ModelFile {
  /** From the model's folder, with forward slashes. */
  path: string;
  bytes: number;
  sha256?: string;
}

/** The files of a model on this machine. They are only ever read. */
export interface ModelFolder {
  folder: string;
  files: ModelFile[];
}

const weights = /^model[\w.-]*\.safetensors$/;
const companions =
  /^((generation_|tokenizer_|sentence_bert_|preprocessor_)?config|tokenizer|special_tokens_map|added_tokens|modules|chat_template)\.json$|^(tokenizer\.model|chat_template\.jinja)$|^\d+_\w+\/(config\.json|model\.safetensors)$/;
const part = /-\d{5}-of-\d{5}\.gguf$/i;

export const isGguf = (files: ModelFile[]) => files.length === 1;
export const bytesOf = (files: ModelFile[]) => files.reduce((sum, { bytes }) => sum + bytes, 0);

export function filesAt(path: string): ModelFolder {
  const stats = statSync(path);
  if (!stats.isDirectory()) {
    if (part.test(path)) throw splitRefusal(path);
    return { folder: dirname(path), files: [{ path: basename(path), bytes: stats.size }] };
  }
  const inner = (name: string) => readdirSync(join(path, name)).map((file) => `${name}/${file}`);
  const all = readdirSync(path)
    .flatMap((name) => (/^\d+_/.test(name) && statSync(join(path, name)).isDirectory() ? inner(name) : name))
    .flatMap((file) => {
      const found = statSync(join(path, file), { throwIfNoEntry: false });
      return found?.isFile() ? { path: file, bytes: found.size } : [];
    });
  return { folder: path, files: neededOf(all, path) };
}

/** Of all that a folder or repository holds: its safetensors with what describes them, or else one GGUF file. */
export function neededOf<File extends ModelFile>(all: File[], source: string, variant?: string): File[] {
  if (!variant && all.some(({ path }) => weights.test(path))) {
    const has = (...paths: string[]) => all.some(({ path }) => paths.includes(path));
    if (!has("config.json")) throw new UsageError(`${source} has weights but no config.json. Copy the whole model.`);
    if (!has("tokenizer.json", "tokenizer.model")) {
      throw new UsageError(`${source} has weights but no tokenizer.json. Copy the whole model.`);
    }
    return all.filter(({ path }) => weights.test(path) || companions.test(path));
  }
  // macOS leaves a "._" file beside each file on a USB stick.
  const ggufs = all.filter(({ path }) => /\.gguf$/i.test(path) && !/mmproj|(^|\/)\._/i.test(path));
  if (ggufs.length === 0) throw new UsageError(`${source} holds neither model.safetensors nor a .gguf file.`);
  const whole = ggufs.filter(({ path }) => !part.test(path));
  if (whole.length === 0) throw splitRefusal(source);
  if (whole.length === 1 && !variant) return whole;
  for (const wanted of variant ? [variant] : importDefaults.preferred) {
    const fitting = whole.filter(({ path }) => variantOf(path) === wanted.toUpperCase());
    if (fitting.length === 1) return fitting;
  }
  const names = whole.slice(0, 30).map(({ path }) => path);
  throw new UsageError(`Name one of the files of ${source}, by its path or as OWNER/NAME:Q8_0: ${names.join(", ")}`);
}

const variantOf = (path: string) => /([^.-]+)\.gguf$/i.exec(path)?.[1]?.toUpperCase();

function splitRefusal(source: string): UsageError {
  return new UsageError(`${source} is split into parts. Join them first: llama-gguf-split --merge FIRST_PART OUT.gguf`);
}
