// Carries loopback ports across the sandbox's network boundary, through a folder with one Unix socket for each port.
// It is a file of its own because it also runs inside the sandbox.
//   node port-relay.js FOLDER NAME [PROGRAM ARGUMENTS...]
// It listens on the ports that the folder holds. Unless NAME is empty, it adds the program's own, as PORT.NAME.
import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { constants } from "node:os";

const [folder, name, program, ...args] = process.argv.slice(2);
const offered = new Map();
const used = new Map();
const startingFolder = process.cwd();
// A socket's path may be only about 100 bytes long, so sockets are named from inside their folder.
process.chdir(folder);

function relay(from, to) {
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ ...to, allowHalfOpen: true });
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
  });
  return server.on("error", (error) => console.error(`freeai could not pass a port on: ${error.message}`)).listen(from);
}

/** Port to address, for all that listens in this network namespace. */
function listeners() {
  const tables = ["/proc/net/tcp6", "/proc/net/tcp"].filter(existsSync).map((file) => readFileSync(file, "utf8"));
  const rows = [...tables.join("").matchAll(/ (\w+):(\w{4}) 0+:0000 0A /g)];
  return new Map(
    rows.map(([, host, port]) => [Number.parseInt(port, 16), /^0{24}01/.test(host) ? "::1" : "127.0.0.1"]),
  );
}

/** Keeps one server open for each key that is wanted, and no other. */
function follow(servers, wanted, open) {
  for (const [key, server] of servers) {
    if (wanted.includes(key)) continue;
    server.close();
    servers.delete(key);
  }
  for (const key of wanted) if (!servers.has(key)) servers.set(key, open(key));
}

function update() {
  if (name) {
    const hosts = listeners();
    const borrowed = [...used.values()].map((server) => server.address()?.port);
    const own = [...hosts.keys()].filter((port) => !borrowed.includes(port));
    follow(offered, own, (port) => relay({ path: `./${port}.${name}` }, { port, host: hosts.get(port) }));
  }
  const sockets = readdirSync(".", { withFileTypes: true }).filter((entry) => entry.isSocket());
  const others = sockets.map((entry) => entry.name).filter((file) => /^\d+\./.test(file) && !file.endsWith(`.${name}`));
  follow(used, others, (file) => relay({ port: Number.parseInt(file, 10), host: "127.0.0.1" }, { path: `./${file}` }));
}

update();
setInterval(update, 100);
if (program) {
  setImmediate(() => {
    const child = spawn(program, args, { cwd: startingFolder, stdio: "inherit" });
    child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
  });
}
