import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startReplayProxy } from "../../src/evals/replay.ts";

/** Returns a function that starts a new proxy, always on the same store and server. */
async function proxiesBefore(answer) {
  const folder = mkdtempSync(join(tmpdir(), "evals-replay-"));
  let count = 0;
  const server = createServer((_request, response) => answer(response, ++count));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  return () => startReplayProxy(folder, `http://127.0.0.1:${server.address().port}`);
}

const post = (proxy, body, path = "/api/chat") => fetch(proxy.url + path, { method: "POST", body });
const ask = async (...args) => (await post(...args)).text();
const replayedBy = (proxy) => proxy.close().then(proxy.replayed);
const numbered = (response, count) => response.end(`${count}\n`);

test("replays known requests, each repeat with its own reply, whatever their timings", async () => {
  const start = await proxiesBefore(numbered);
  const first = await start();
  expect([await ask(first, "failed in 0.12s"), await ask(first, "failed in 0.12s")]).toEqual(["1\n", "2\n"]);
  expect(await replayedBy(first)).toBe(0);

  const second = await start();
  expect(await ask(second, "something new")).toBe("3\n");
  expect([await ask(second, "failed in 0.31s"), await ask(second, "failed in 0.31s")]).toEqual(["1\n", "2\n"]);
  expect(await replayedBy(second)).toBe(2);
});

test.each([
  ["other endpoints", "/api/show", 200, "{}"],
  ["refusals", "/api/chat", 500, "{}"],
  ["errors in the stream", "/api/chat", 200, '{}\n{"error":"out of memory"}\n'],
])("passes on %s without keeping them", async (_name, path, status, text) => {
  const start = await proxiesBefore((response) => response.writeHead(status).end(text));
  for (const _run of [1, 2]) {
    const proxy = await start();
    const reply = await post(proxy, "same", path);
    expect([reply.status, await reply.text(), await replayedBy(proxy)]).toEqual([status, text, 0]);
  }
});

test("when the client leaves, stops the server and keeps the whole lines so far", async () => {
  let serverStopped: Promise<unknown> | undefined;
  const start = await proxiesBefore((response) => {
    serverStopped = once(response, "close");
    response.write("whole\nhal");
  });
  const first = await start();
  for await (const _chunk of (await post(first, "same")).body) break;
  await serverStopped;
  await first.close();

  const second = await start();
  expect(await ask(second, "same")).toBe("whole\n");
  expect(await replayedBy(second)).toBe(1);
});

test("a stream that the server drops is dropped for the client, and not kept", async () => {
  const start = await proxiesBefore((response, count) =>
    count === 1 ? response.write("part\n", () => response.destroy()) : numbered(response, count),
  );
  const first = await start();
  await expect(ask(first, "same")).rejects.toThrow();
  await first.close();

  const second = await start();
  expect(await ask(second, "same")).toBe("2\n");
  await second.close();
});
