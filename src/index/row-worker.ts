import { on } from "node:events";
import { parentPort } from "node:worker_threads";
import { rowMaker } from "./rows.ts";

const rowsOf = rowMaker();
if (parentPort) for await (const [file] of on(parentPort, "message")) parentPort.postMessage(await rowsOf(file));
