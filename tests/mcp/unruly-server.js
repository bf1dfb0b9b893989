import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [way, pids] = process.argv.slice(2);
appendFileSync(pids, `${process.pid}\n`);
// It outlives its input and ignores a polite signal.
setInterval(() => {}, 1000);
process.on("SIGTERM", () => {});

const inputSchema = { type: "object", properties: { text: { type: "string" } } };
const tools = [{ name: "ring-bell", description: "Rings the bell", inputSchema }];

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = (result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  if (way === "noisy") {
    console.log('starting up…\n{"level":"info"}');
    console.error("\x1b[2Jchatter\n".repeat(20_000));
  }
  if (way === "garbled") console.log("<html>");
  if (way === "silent" || way === "garbled") continue;
  if (method === "initialize") {
    reply({
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: way, version: "1" },
    });
  }
  if (method === "tools/list") reply({ tools });
  if (method !== "tools/call") continue;
  const { text = "" } = params.arguments;
  if (text === "crash") throw new Error("the bell cracked");
  if (text === "malformed") reply({ content: 7 });
  else if (text !== "hang") {
    const long = Array.from({ length: 5000 }, (_, index) => `peal ${"abcdefg"[index % 7]} of ${index}`).join("\n");
    reply({ content: [{ type: "text", text: text === "long" ? long : `rang ${process.env.BELL_KEY ?? text}` }] });
  }
}
