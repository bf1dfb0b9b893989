import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { version } from "../../package.json";
import { maskSecrets, secretMask } from "../code/secrets.ts";
import { Failure, messageOf } from "../core/errors.ts";
import { printable } from "../core/printable.ts";
import type { ListedTool } from "./catalogue.ts";
import { type Server, type Target, targetOf } from "./config.ts";
import { ProgramTransport } from "./program-transport.ts";
import { brief, portableSchema } from "./schema.ts";

const limits = { tools: 1000, description: 600, log: 2000, goodbyeMs: 500, shortestSecret: 6 };
/** The library would write to the console, over the prompt. */
const silent = { debug() {}, info() {}, warn() {}, error() {} };

/** One run of one server. What it throws completes "The MCP server NAME failed: ...", and holds no secret. */
export class Connection {
  tools: ListedTool[] = [];
  closed = false;
  private client?: Client;
  private transport?: Transport;
  private secrets: string[] = [];
  /** The end of its standard error. */
  private log = "";
  /** The last fault that the transport met outside any request. */
  private fault = "";

  constructor(
    private readonly server: Server,
    private readonly root: string,
  ) {}

  async open(signal: AbortSignal): Promise<void> {
    try {
      const { target, secrets } = targetOf(this.server, this.root);
      this.secrets = secrets.filter(({ length }) => length >= limits.shortestSecret);
      // Some programs exit at the newer protocol's probe, so it is sent only to one that turns the older down.
      const client = await this.connect(target, "url" in target ? "auto" : "legacy", signal).catch(async (error) => {
        if ("url" in target || !(error instanceof ProtocolError)) throw error;
        await this.transport?.close();
        return this.connect(target, "auto", signal);
      });
      client.onclose = () => {
        this.closed = true;
      };
      const { tools } = await client.listTools(undefined, { signal, timeout: this.server.timeoutMs });
      if (tools.length > limits.tools) throw new Error(`it lists ${tools.length} tools; the limit is ${limits.tools}`);
      this.tools = tools.map(({ name, title, description, inputSchema, annotations }) => ({
        name,
        description: brief(description ?? title ?? "", limits.description),
        parameters: portableSchema(inputSchema),
        readOnly: annotations?.readOnlyHint === true,
      }));
    } catch (error) {
      const cause = this.causeOf(error);
      await this.close();
      throw new Failure(cause);
    }
  }

  async call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<{ ok: boolean; text: string }> {
    this.fault = "";
    try {
      const result = await this.client?.callTool({ name, arguments: args }, { signal, timeout: this.server.timeoutMs });
      return { ok: !result?.isError, text: this.masked(result ? textOf(result) : "") };
    } catch (error) {
      signal.throwIfAborted();
      // The server is well, and has turned this call down.
      if (error instanceof ProtocolError) return { ok: false, text: this.masked(error.message) };
      const cause = this.causeOf(error);
      await this.close();
      throw new Failure(cause);
    }
  }

  async close(): Promise<void> {
    const { transport } = this;
    if (!this.closed && transport instanceof StreamableHTTPClientTransport) {
      await Promise.race([
        transport.terminateSession().catch(() => {}),
        sleep(limits.goodbyeMs, undefined, { ref: false }),
      ]);
    }
    this.closed = true;
    await transport?.close().catch(() => {});
  }

  private async connect(target: Target, mode: "auto" | "legacy", signal: AbortSignal): Promise<Client> {
    signal.throwIfAborted();
    const client = new Client({ name: "freeai", version }, { logger: silent, versionNegotiation: { mode } });
    client.onerror = (error) => {
      this.fault = error.message;
    };
    this.client = client;
    this.transport = this.transportTo(target);
    await client.connect(this.transport, { signal, timeout: this.server.timeoutMs });
    return client;
  }

  private transportTo(target: Target): Transport {
    if ("url" in target) {
      return new StreamableHTTPClientTransport(target.url, {
        requestInit: { headers: target.headers },
      });
    }
    if (!existsSync(target.cwd)) throw new Error(`its folder ${target.cwd} does not exist`);
    // Windows has no process groups, and the library knows how to start a `.cmd` there.
    const transport =
      process.platform === "win32"
        ? new StdioClientTransport({ ...target, stderr: "pipe" })
        : new ProgramTransport(target);
    transport.stderr?.on("data", (chunk: Buffer) => {
      this.log = (this.log + chunk).slice(-limits.log);
    });
    return transport;
  }

  private causeOf(error: unknown): string {
    const program = this.transport instanceof ProgramTransport ? this.transport : undefined;
    const main = program?.ending ?? plainCause(error, this.server);
    const lines = this.masked(this.log)
      .split("\n")
      .filter((line) => /\w/.test(line));
    // A crash ends in a stack trace, and its reason stands above that.
    const said = lines.findLast((line) => /^\S*(error|exception|fatal|panic)\b/i.test(line)) ?? lines.at(-1);
    const details = [
      program && this.fault,
      program?.stray && `it wrote something that is not MCP: ${program.stray}`,
      said && `it said: ${said.replace(/^freeai: (line )?\d+: exec: /, "")}`,
    ];
    return [main, ...details].flatMap((text) => (text ? [brief(this.masked(text), 240)] : [])).join("; ");
  }

  private masked(text: string): string {
    return maskSecrets(this.secrets.reduce((rest, secret) => rest.replaceAll(secret, secretMask), printable(text)));
  }
}

function plainCause(error: unknown, { entry, timeoutMs }: Server): string {
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
    return `it gave no answer in ${timeoutMs / 1000} s`;
  }
  if (!("url" in entry)) return messageOf(error);
  if (error instanceof SdkHttpError) {
    const cure = [401, 403].includes(error.status) ? "check its key" : "check that this is its MCP address";
    return `${entry.url} answered with HTTP ${error.status}: ${cure}`;
  }
  return `${entry.url}: ${messageOf(rootOf(error))}`;
}

/** `fetch` says only that it failed. */
function rootOf(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return inner ? rootOf(inner) : error;
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `${part.name}: ${part.uri}`;
    if (part.type !== "resource") return `[${part.mimeType} left out]`;
    return "text" in part.resource ? part.resource.text : `[${part.resource.uri} left out: it is not text]`;
  });
  return parts.join("\n") || (structuredContent === undefined ? "" : JSON.stringify(structuredContent));
}
