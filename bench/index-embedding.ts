// The rate of embedding, bookkeeping included, against the bare server on the same texts. See docs/search.md.
//   npx tsx bench/index-embedding.ts EMBEDDER CHECKOUT
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProject } from "../src/config/project.ts";
import { embedIndex } from "../src/index/embed-index.ts";
import { ProjectIndex } from "../src/index/project-index.ts";
import { type Embedder, openEmbedder } from "../src/models/embedder.ts";
import { serverUrl } from "../src/models/host.ts";
import { Workspace } from "../src/workspace/workspace.ts";

const [model = "", checkout = ""] = process.argv.slice(2);
const { signal } = new AbortController();
const server = serverUrl(process.env);
const project = findProject(checkout, mkdtempSync(join(tmpdir(), "freeai-bench-")));
const index = new ProjectIndex(project, new Workspace(project));
const embedder = await openEmbedder(server, model, signal);
await index.fresh({ signal }, async () => {});
await embedder.embedQuery("load the model", signal);

// Each batch is also sent bare, straight after, so that other load on the machine slows both alike.
let bareMs = 0;
const twice: Embedder = {
  ...embedder,
  async embedPassages(passages, signal) {
    const vectors = await embedder.embedPassages(passages, signal);
    const body = JSON.stringify({ model, input: passages.map(({ title, text }) => `${title}\n${text}`) });
    const started = performance.now();
    const response = await fetch(`${server}/api/embed`, { method: "POST", body });
    const reply = await response.text();
    if (!response.ok) throw new Error(reply);
    bareMs += performance.now() - started;
    return vectors;
  },
};
const started = performance.now();
const { embedded } = await embedIndex(index, twice, signal);
const ownMs = performance.now() - started - bareMs;
rmSync(project.home, { recursive: true });

const rate = (ms: number) => `${((1000 * embedded) / ms).toFixed(1)} a second`;
console.log(`${embedded} chunks: freeai ${rate(ownMs)}, bare ${rate(bareMs)}, ${Math.round((100 * bareMs) / ownMs)}%`);
