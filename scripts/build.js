// Bundles freeai into dist/. Given a folder, lays out a complete runnable copy there instead.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const checkout = fileURLToPath(new URL("..", import.meta.url));
const target = resolve(process.argv[2] ?? checkout);

if (target !== resolve(checkout)) {
  mkdirSync(target, { recursive: true });
  for (const name of ["bin", "defaults", "skills", "suite", "package.json"]) {
    if (existsSync(join(checkout, name))) cpSync(join(checkout, name), join(target, name), { recursive: true });
  }
  rmSync(join(target, "node_modules"), { force: true });
  symlinkSync(join(checkout, "node_modules"), join(target, "node_modules"), "junction");
}

/** pi-tui builds its pattern of every emoji as it loads, which delays the prompt. This waits for the first emoji. */
const lateEmojiPattern = {
  name: "late-emoji-pattern",
  setup: ({ onLoad }) =>
    onLoad({ filter: /pi-tui[\\/]dist[\\/]utils\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        String.raw`/^\p{RGI_Emoji}$/v`,
        () => String.raw`{ test(text) { return (this.pattern ??= new RegExp("^\\p{RGI_Emoji}$", "v")).test(text); } }`,
      ),
    })),
};

rmSync(join(target, "dist"), { recursive: true, force: true });
await build({
  entryPoints: {
    main: join(checkout, "src/main.ts"),
    probe: join(checkout, "src/index/probe.js"),
    "row-worker": join(checkout, "src/index/row-worker.ts"),
  },
  // Two folders deep, like the sources, so that both find defaults/ by the same relative path.
  outdir: join(target, "dist/js"),
  bundle: true,
  plugins: [lateEmojiPattern],
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  packages: "bundle",
  // These carry binaries or are optional extras that are never loaded.
  external: ["@vscode/*", "@lancedb/lancedb-*", "*.node", "openai", "@huggingface/transformers", "koffi"],
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  absWorkingDir: checkout,
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url),__filename=import.meta.url;',
  },
  logLevel: "warning",
});
cpSync(join(checkout, "node_modules/tree-sitter-c/tree-sitter-c.wasm"), join(target, "dist/tree-sitter-c.wasm"));
