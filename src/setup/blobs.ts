import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { request } from "undici";
import { Failure } from "../core/errors.ts";

type Bytes = AsyncIterable<Buffer>;

export async function sha256Of(bytes: Bytes): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of bytes) hash.update(chunk);
  return hash.digest("hex");
}

/** Hands a file to Ollama, whose library has no call for that, and gives its digest. `read` is called twice. */
export async function uploadBlob(server: string, read: () => Bytes, signal: AbortSignal): Promise<string> {
  const digest = `sha256:${await sha256Of(read())}`;
  const url = `${server}/api/blobs/${digest}`;
  if ((await request(url, { method: "HEAD", signal })).statusCode === 200) return digest;
  const sent = Readable.from(read(), { objectMode: false });
  const { statusCode, body } = await request(url, { method: "POST", body: sent, signal, headersTimeout: 0 });
  const answer = await body.text();
  if (statusCode >= 300) throw new Failure(`Ollama did not take a file (HTTP ${statusCode}): ${answer.slice(0, 200)}`);
  return digest;
}
