import { join } from "node:path";
import { expect, test } from "vitest";
import { isImage, readImage, requireVision } from "../../src/context/images.ts";
import { guidedModel, scriptedOllama } from "../support/ollama.ts";
import { makeProject } from "../support/project.ts";

test("an image is read as base64, and a file that only has its name is refused", () => {
  const png = Buffer.from("89504e470d0a1a0a", "hex");
  const { root } = makeProject({ "a.png": png, "b.png": "<html>" });
  expect(["Shot.PNG", "logo.svg"].map(isImage)).toEqual([true, false]);
  expect(readImage(join(root, "a.png"))).toBe(png.toString("base64"));
  expect(() => readImage(join(root, "b.png"))).toThrow("not a PNG, JPEG or WebP");
});

test("a model without vision is refused, with the installed ones that have it", async () => {
  const seeing = { name: "eyes:4b", size: "4B", capabilities: ["completion", "vision"] };
  const { host } = await scriptedOllama([], { models: [guidedModel, seeing] });
  const blind = { name: guidedModel.name, traits: { vision: false } };
  await expect(requireVision(blind, host, new AbortController().signal)).rejects.toThrow("These can: eyes:4b.");
});
