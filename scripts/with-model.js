// Has freeai set up a real model and the small embedder, then runs a Node script with FREEAI_REAL_MODEL naming it.
//   node scripts/with-model.js MODEL ARGUMENTS_FOR_NODE...
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { checkout } from "./dependencies.js";

const [model, ...args] = process.argv.slice(2);

function node(words, env) {
  const { status } = spawnSync(process.execPath, words, { stdio: "inherit", env: { ...process.env, ...env } });
  if (status !== 0) process.exit(status ?? 1);
}

// A home of its own leaves the developer's default model as it is.
node([join(checkout, "scripts/start.js"), "setup", "--yes", "--model", model, "--embedding-model", "all-minilm"], {
  FREEAI_HOME: join(checkout, "node_modules/.cache/freeai"),
});
node(args, { FREEAI_REAL_MODEL: model });
