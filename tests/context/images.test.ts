import { join } from "node:path";
import { expect, test } from "vitest";
import { isImage, readImage } from "../../src/context/images.ts";
import { makeProject } from "../support/project.ts";

test("an image is read as base64, and a file that only has its name is refused", () => {
  const png = Buffer.from("89504e470d0a1a0a", "hex");
  const { root } = makeProject({ "a.png": png, "b.png": "<html>" });
  expect(["Shot.PNG", "logo.svg"].map(isImage)).toEqual([true, false]);
  expect(readImage(join(root, "a.png"))).toBe(png.toString("base64"));
  expect(() => readImage(join(root, "b.png"))).toThrow("not a PNG, JPEG or WebP");
});
