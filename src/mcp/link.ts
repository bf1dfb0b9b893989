import { once } from "node:events";
import { messageOf } from "../core/errors.ts";
import type { Project } from "../core/project.ts";
import { saveCatalogue } from "./catalogue.ts";
import type { Server } from "./config.ts";
import type { Connection } from "./connection.ts";

/** A server that starts when it is first needed, and again if it has died. */
export class Link {
  private opening?: Promise<Connection>;
  private connection?: Connection;
  private failed = false;
  private readonly ended = new AbortController();

  constructor(
    readonly server: Server,
    private readonly project: Project,
  ) {}

  /** `signal` ends the wait, and leaves the server starting. */
  async reach(signal: AbortSignal): Promise<Connection> {
    signal.throwIfAborted();
    if (!this.opening || (this.connection?.closed && !this.failed)) this.opening = this.open();
    const waiting = new AbortController();
    const stopped = once(signal, "abort", { signal: waiting.signal }).then(() => Promise.reject(signal.reason));
    return Promise.race([this.opening, stopped]).finally(() => waiting.abort());
  }

  /** A server that could not start is not waited for again until this is called. */
  forgive(): void {
    if (this.failed) this.opening = undefined;
    this.failed = false;
  }

  failure(error: unknown): string {
    return `The MCP server ${this.server.name} failed: ${messageOf(error).replace(/\.$/, "")}.`;
  }

  async close(): Promise<void> {
    this.ended.abort();
    await this.connection?.close();
    await this.opening?.catch(() => {});
  }

  private async open(): Promise<Connection> {
    this.connection = undefined;
    const { Connection } = await import("./connection.ts");
    const connection = new Connection(this.server, this.project.root);
    this.connection = connection;
    await connection.open(this.ended.signal).catch((error: unknown) => {
      this.failed = true;
      throw error;
    });
    await saveCatalogue(this.project.home, this.server, connection.tools);
    return connection;
  }
}
