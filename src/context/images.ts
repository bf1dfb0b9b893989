import { readFileSync, statSync } from "node:fs";
import { UsageError } from "../core/errors.ts";
import type { Model } from "../core/model.ts";
import { ollamaName, type Settings } from "../core/settings.ts";
import { modelsOn } from "../models/catalog.ts";

const maxBytes = 20_000_000;
/** PNG, JPEG and WebP, as Latin-1: the formats that Ollama decodes. */
const signature = /^(\x89PNG|\xff\xd8\xff|RIFF.{4}WEBP)/s;

export function isImage(path: string): boolean {
  return /\.(png|jpe?g|webp|gif|bmp|tiff?|heic|avif)$/i.test(path);
}

/** The image in base64. */
export function readImage(absolutePath: string): string {
  const stats = statSync(absolutePath, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`${absolutePath} is not a file.`);
  if (stats.size > maxBytes) throw new UsageError(`${absolutePath} is over 20 MB. Scale it down or crop it.`);
  const bytes = readFileSync(absolutePath);
  if (!signature.test(bytes.toString("latin1", 0, 12))) {
    throw new UsageError(`${absolutePath} is not a PNG, JPEG or WebP image. Save it as one of those.`);
  }
  return bytes.toString("base64");
}

/** Refuses a model that cannot see, and names the installed ones that can. */
export async function requireVision(
  model: Model,
  ollama: string,
  signal: AbortSignal,
  settings?: Pick<Settings, "active_server">,
): Promise<void> {
  if (model.traits.vision) return;
  if (settings?.active_server) {
    throw new UsageError(`${model.name} cannot see images. Load a model that can on ${settings.active_server}.`);
  }
  const installed = await modelsOn({ name: ollamaName, url: ollama }, signal);
  const seeing = installed.filter(({ abilities }) => abilities.includes("vision")).map(({ name }) => name);
  const cure =
    seeing.length > 0
      ? `These can: ${seeing.join(", ")}. Switch with: freeai model use ${seeing[0]}`
      : "No installed model can. Get one with: freeai model pull gemma3:4b";
  throw new UsageError(`${model.name} cannot see images. ${cure}`);
}
