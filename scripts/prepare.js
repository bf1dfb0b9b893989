// npm runs this before it packs freeai, which it also does to install from git.
import { checkout, ensureDependencies, fail } from "./dependencies.js";

// Without that flag, npm links its temporary clone into place, deletes the clone, and reports success (npm/cli#8440).
const { npm_config_global: global, npm_config_install_links: copies } = process.env;
if (global === "true" && copies !== "true" && /[\\/]git-clone\w+[\\/]$/.test(checkout)) {
  fail("For a global install from git, npm needs one more flag: npm install --global --install-links git+URL");
}

ensureDependencies();
await import("./build.js");
